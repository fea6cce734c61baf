import pytest

from tests.pulling.vendors import Reply
from tests.token_server import CLIENT_SECRET, TokenServer, refusal

MONDAY = "deliveries/INTEGRATION_RISK_2026-11-02.json"


@pytest.fixture
def tokens(platform):
    with TokenServer("api://opendatadsl/.default") as server:
        platform.settings += "[pull.opendatadsl.oauth]\n" + "".join(f'{k} = "{v}"\n' for k, v in server.table.items())
        platform.login, platform.tokens = {"ODSL_CLIENT_SECRET": CLIENT_SECRET}, server.valid
        yield server


def test_one_token_serves_a_pull_and_the_secret_goes_only_to_the_token_server(site, platform, tokens):
    output = site.pull()
    assert (MONDAY in site.stored(), len(tokens.calls)) == (True, 1)
    seen = repr([output, site.stored(), [(str(call.headers), call.query, call.body) for call in platform.calls]])
    assert CLIENT_SECRET not in seen
    assert "issued-token" not in repr([output, site.stored()])


@pytest.mark.parametrize("lifetime", [1e-9, "0.000000001"])
def test_a_token_is_renewed_before_it_is_refused(site, platform, tokens, lifetime):
    tokens.lifetime = lifetime
    site.pull()
    assert len({call.headers["Authorization"] for call in platform.calls}) == len(platform.calls) > 1


def test_a_token_that_is_revoked_is_renewed_once_for_all_threads(site, platform, tokens):
    platform.fail("/report/", lambda call: tokens.valid.clear(), times=1)
    site.pull()
    assert (MONDAY in site.stored(), len(tokens.calls)) == (True, 2)


def test_a_fresh_token_that_is_refused_stops_the_source_and_is_not_shown(site, platform, tokens):
    platform.tokens = []
    output = site.pull(expect=1)
    assert "Check ODSL_CLIENT_SECRET and [pull.opendatadsl.oauth]" in output
    assert ("issued-token" in output, len(tokens.calls)) == (False, 2)


def test_a_passing_fault_of_the_token_server_is_tried_again(site, tokens):
    tokens.fail("", Reply(503), times=2)
    site.pull()
    assert MONDAY in site.stored()


@pytest.mark.parametrize(
    ("reply", "remedy"),
    [
        (refusal(401, "invalid_client", "AADSTS7000222: The keys are expired."), "Make a new client secret"),
        (refusal(400, "unauthorized_client", "No such application."), "Check pull.opendatadsl.oauth.client_id"),
        (refusal(400, "invalid_scope", "Not valid."), "Check pull.opendatadsl.oauth.scope"),
        (refusal(400, "invalid_request", "No such tenant."), "Check pull.opendatadsl.oauth.token_url"),
        (Reply(200, b"<html>Sign in</html>"), "answered with no token"),
        (Reply(200, {"access_token": "two\nlines"}), "answered with no token"),
        (Reply(307, b"", {"Location": "/elsewhere"}), "answered 307"),
    ],
)
def test_a_refusal_says_what_to_do(site, platform, tokens, reply, remedy):
    tokens.fail("", reply)
    output = site.pull(expect=1)
    assert (remedy in output, "Trace ID" in output) == (True, False)
    assert (len(tokens.calls), platform.calls) == (1, [])


def test_a_wrong_secret_is_not_shown(site, tokens):
    output = site.pull(expect=1, env={"ODSL_CLIENT_SECRET": "hunter2"})
    assert ("holds the secret's value, not its id" in output, "hunter2" in output) == (True, False)


def test_a_missing_secret_names_its_variable(site, tokens):
    assert "client secret in ODSL_CLIENT_SECRET" in site.pull(expect=2, env={"ODSL_CLIENT_SECRET": ""})
    assert not tokens.calls
