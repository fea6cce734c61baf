import pytest

from generator.errors import TallybookError, UsageError
from generator.outputs.mail.login import SECRET_VARIABLE
from tests.mail_server import SENDER, USERNAME
from tests.mail_server import mail_server as mail_server
from tests.pulling.vendors import Reply
from tests.test_smtp import mail, send_to
from tests.token_server import CLIENT_SECRET, TokenServer

NO_PASSWORDS = "550 5.7.30 Basic authentication is not supported for Client Submission."


@pytest.fixture
def tokens(monkeypatch):
    monkeypatch.setenv(SECRET_VARIABLE, CLIENT_SECRET)
    with TokenServer("https://outlook.office365.com/.default") as server:
        yield server


@pytest.fixture
def server(mail_server, tokens):
    server = mail_server()
    server.tokens = tokens.valid
    server.settings["oauth"] = tokens.table
    return server


@pytest.mark.parametrize(("lifetime", "fetched"), [(3599, 1), (1e-9, 2)])
def test_a_token_is_used_for_as_long_as_it_lasts(server, tokens, lifetime, fetched):
    tokens.lifetime = lifetime
    assert send_to(server, mail(), mail()) == []
    assert (len(server.received), server.logins, len(tokens.calls)) == (2, [USERNAME] * 2, fetched)


def test_a_refused_token_says_what_to_grant_and_is_not_shown(server):
    server.tokens = []
    with pytest.raises(TallybookError, match=r"535 5\.7\.3 .*SMTP\.SendAsApp") as caught:
        send_to(server)
    assert "issued-token" not in str(caught.value)


@pytest.mark.parametrize(("reply", "remedy"), [(Reply(503), "Try again later"), (Reply(404), "email.oauth.token_url")])
def test_no_token_means_no_mail(server, tokens, reply, remedy):
    tokens.fail("", reply)
    with pytest.raises(TallybookError, match=remedy):
        send_to(server)
    assert server.received == []


@pytest.mark.parametrize(("changes", "remedy"), [({"username": ""}, "email.username"), ({"security": "none"}, "plain")])
def test_wrong_settings_fetch_no_token(server, tokens, changes, remedy):
    with pytest.raises(UsageError, match=remedy):
        send_to(server, **changes)
    assert not tokens.calls


def test_a_server_that_takes_no_token_gets_none(mail_server, tokens):
    with pytest.raises(TallybookError, match="takes no token"):
        send_to(mail_server(auth_exclude_mechanism=["XOAUTH2"]), oauth=tokens.table)
    assert not tokens.calls


@pytest.mark.parametrize("refused", [USERNAME, SENDER, "desk@example.com", "All sent"])
def test_a_server_that_has_turned_passwords_off_leads_to_oauth_at_whichever_step(mail_server, refused):
    server = mail_server()
    server.replies[refused] = NO_PASSWORDS
    with pytest.raises(TallybookError, match=rf"550 5\.7\.30 .*{SECRET_VARIABLE}.*\[email\.oauth\] in site\.toml"):
        send_to(server)


def test_a_server_that_offers_only_tokens_leads_to_oauth(mail_server):
    with pytest.raises(TallybookError, match=r"takes no password.*\[email\.oauth\]"):
        send_to(mail_server(auth_exclude_mechanism=["PLAIN", "LOGIN"]))
