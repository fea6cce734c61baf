import shutil
import socket
from email.message import EmailMessage
from pathlib import Path

import msgspec
import pytest

from generator.errors import TallybookError, UsageError
from generator.outputs.mail.login import PASSWORD_VARIABLE
from generator.outputs.mail.smtp import Refusal, send
from generator.settings import load_settings
from generator.settings.email import Email
from tests.mail_server import HOST, SENDER, USERNAME
from tests.mail_server import mail_server as mail_server


def mail(to="desk@example.com", subject="All sent", body="Nothing needs attention.", sender=SENDER):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = sender, to, subject
    message.set_content(body)
    return message


def send_to(server, *messages, **changes):
    return send(messages or [mail()], msgspec.convert(server.settings | changes, Email), Path())


@pytest.mark.parametrize("security", ["starttls", "tls", "none"])
def test_delivers_with_the_settings_of_site_toml(mail_server, tmp_path, security):
    server = mail_server(security)
    (tmp_path / "site.toml").write_text(server.toml)
    assert send([mail("Desk <desk@example.com>, risk@example.com")], load_settings(tmp_path).email, tmp_path) == []
    (delivery,) = server.received
    assert delivery.recipients == ["desk@example.com", "risk@example.com"]
    assert delivery.message.get_content().strip() == "Nothing needs attention."
    assert (delivery.encrypted, server.logins) == ((False, []) if security == "none" else (True, [USERNAME]))


def test_ca_file_is_found_from_the_content_folder(mail_server, tmp_path):
    server = mail_server()
    shutil.copy(server.settings["ca_file"], tmp_path / "office.pem")
    assert send([mail()], Email(**server.settings | {"ca_file": "office.pem"}), tmp_path) == []
    assert len(server.received) == 1


def test_a_password_may_hold_any_letters(mail_server):
    server = mail_server(password="£5 für Tee")
    assert send_to(server) == []
    assert len(server.received) == 1


@pytest.mark.parametrize("security", ["starttls", "tls"])
@pytest.mark.parametrize(("certified_name", "changes"), [(HOST, {"ca_file": ""}), ("other.example.com", {})])
def test_an_untrusted_certificate_gets_no_password(mail_server, security, certified_name, changes):
    server = mail_server(security, certified_name=certified_name)
    with pytest.raises(TallybookError, match=r"cannot be trusted.*email\.ca_file"):
        send_to(server, **changes)
    assert server.logins == server.received == []


@pytest.mark.parametrize(
    ("security", "cause"),
    [("none", "never sent over a plain"), ("starttls", "not offer STARTTLS"), ("tls", "agree on encryption")],
)
def test_a_plain_server_gets_no_password(mail_server, security, cause):
    server = mail_server("none")
    with pytest.raises(TallybookError, match=rf"{cause}.*email\.security"):
        send_to(server, security=security, username=USERNAME)
    assert server.logins == server.received == []


@pytest.mark.parametrize("password", ["mistyped", "mistyped £"])
def test_a_wrong_password_is_reported_but_not_shown(mail_server, monkeypatch, password):
    server = mail_server()
    monkeypatch.setenv(PASSWORD_VARIABLE, password)
    with pytest.raises(TallybookError, match=f"refused the login.*{PASSWORD_VARIABLE}") as caught:
        send_to(server)
    assert password not in str(caught.value)


def test_a_missing_password_names_its_variable(mail_server, monkeypatch):
    server = mail_server()
    monkeypatch.delenv(PASSWORD_VARIABLE)
    with pytest.raises(UsageError, match=PASSWORD_VARIABLE):
        send_to(server)


@pytest.mark.parametrize(("key", "value"), [("host", ""), ("ca_file", "absent.pem"), ("ca_file", __file__)])
def test_a_wrong_setting_is_named(mail_server, key, value):
    with pytest.raises(UsageError, match=rf"email\.{key} in site\.toml"):
        send_to(mail_server(), **{key: value})


def test_a_server_that_wants_a_login_names_the_setting(mail_server):
    with pytest.raises(TallybookError, match=r"530.*email\.username"):
        send_to(mail_server(), username="")


def test_a_missing_or_refused_sender_names_the_setting(mail_server):
    server = mail_server()
    server.replies[SENDER] = "553 Not your address"
    with pytest.raises(TallybookError, match=r"553 Not your address.*email\.sender"):
        send_to(server)
    with pytest.raises(UsageError, match=r"email\.sender"):
        send_to(server, mail(sender=""))


def test_refusals_are_named_and_stop_nothing_else(mail_server):
    server = mail_server()
    server.replies |= {"gone@example.com": "550 No such user", "full@example.com": "452 Full", "Spam": "554 Rejected"}
    messages = mail("full@example.com"), mail("gone@example.com, a@example.com"), mail(subject="Spam"), mail()
    assert send_to(server, *messages) == [
        Refusal("full@example.com", "452 Full"),
        Refusal("gone@example.com", "550 No such user"),
        Refusal("desk@example.com", "554 Rejected"),
    ]
    assert [delivery.recipients for delivery in server.received] == [["a@example.com"], ["desk@example.com"]]


def test_a_hang_up_at_one_recipient_names_all_who_go_without(mail_server):
    server = mail_server()
    server.replies["b@example.com"] = "421 Closing"
    refusals = send_to(server, mail("a@example.com, b@example.com, c@example.com"), mail())
    assert refusals == [Refusal(f"{name}@example.com", "421 Closing") for name in "abc"]
    assert [delivery.recipients for delivery in server.received] == [["desk@example.com"]]


def test_a_mail_that_is_too_large_costs_only_itself(mail_server):
    server = mail_server(data_size_limit=2000)
    (refusal,) = send_to(server, mail("big@example.com", body="row\n" * 1000), mail())
    assert refusal.recipient == "big@example.com"
    assert "email.max_attachment_mb" in refusal.reason
    assert len(server.received) == 1


def test_trouble_after_a_delivery_is_a_refusal_not_a_failure(mail_server):
    server = mail_server()
    server.replies["other@example.com"] = "421 Shutting down"
    (refusal,) = send_to(server, mail(), mail("late@example.com", sender="other@example.com"))
    assert refusal.recipient == "late@example.com"
    assert "421 Shutting down" in refusal.reason


@pytest.mark.parametrize("security", ["starttls", "tls"])
def test_a_silent_server_times_out(security):
    with socket.create_server((HOST, 0)) as silent:
        settings = Email(host=HOST, port=silent.getsockname()[1], security=security, timeout_seconds=0.1)
        with pytest.raises(TallybookError, match=r"within 0\.1 s.*email\.timeout_seconds"):
            send([mail()], settings, Path())


def test_a_closed_port_names_the_settings():
    with socket.socket() as unheard:
        unheard.bind((HOST, 0))
        with pytest.raises(TallybookError, match=r"email\.port"):
            send([mail()], Email(host=HOST, port=unheard.getsockname()[1], timeout_seconds=2), Path())
