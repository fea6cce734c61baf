"""A real SMTP server on loopback. Import the `mail_server` fixture into a test module, and call it to start one."""

import base64
import email
import email.policy
import json
import socket
import ssl
from contextlib import ExitStack
from dataclasses import dataclass, field
from email.message import EmailMessage

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from generator.outputs.mail.login import PASSWORD_VARIABLE

HOST = "127.0.0.1"
SENDER, USERNAME, PASSWORD = "tallybook@example.com", "reports", "correct horse battery"


@dataclass
class Delivery:
    recipients: list[str]
    message: EmailMessage
    encrypted: bool


@dataclass
class MailServer:
    settings: dict
    """The `[email]` table that reaches this server."""
    password: str
    replies: dict[str, str] = field(default_factory=dict)
    """The reply to give in place of accepting, by user name, address or subject."""
    received: list[Delivery] = field(default_factory=list)
    logins: list[str] = field(default_factory=list)
    """The user name of every attempt."""
    tokens: list[str] = field(default_factory=list)

    @property
    def toml(self):
        return "[email]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in self.settings.items())

    def authenticate(self, server, session, envelope, mechanism, given):
        self.logins.append(given.login.decode())
        if reply := self.replies.get(given.login.decode()):
            return AuthResult(success=False, handled=False, message=reply)
        return AuthResult(success=given == (USERNAME.encode(), self.password.encode()), handled=False)

    async def auth_XOAUTH2(self, server, arguments):
        user, token, *end = base64.b64decode(arguments[1]).decode().split("\x01")
        self.logins.append(user.removeprefix("user="))
        if end == ["", ""] and token in [f"auth=Bearer {each}" for each in self.tokens]:
            return AuthResult(success=True)
        await server.challenge_auth('{"status":"401"}')
        return AuthResult(success=False, handled=False, message=f"535 5.7.3 Authentication unsuccessful for {token}")

    async def handle_MAIL(self, server, session, envelope, address, options):
        if "username" in self.settings and not session.authenticated:
            return "530 5.7.0 Authentication required"
        if address not in self.replies:
            envelope.mail_from = address
        return self.replies.get(address, "250 OK")

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address not in self.replies:
            envelope.rcpt_tos.append(address)
        return self.replies.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        if message["Subject"] not in self.replies:
            encrypted = server.transport.get_extra_info("ssl_object") is not None
            self.received.append(Delivery(envelope.rcpt_tos, message, encrypted))
        return self.replies.get(message["Subject"], "250 OK")


class _Controller(Controller):
    """Listens on a socket that is already bound, so that parallel tests cannot take each other's port."""

    def __init__(self, handler, listener, **options):
        self.listener = listener
        super().__init__(handler, *listener.getsockname(), server_hostname="mail.example.com", **options)

    def _create_server(self):
        return self.loop.create_server(self._factory_invoker, sock=self.listener, ssl=self.ssl_context)


@pytest.fixture
def mail_server(tmp_path_factory, monkeypatch):
    """Starts a server, and puts its password in the environment. An encrypted server demands a login."""

    def start(security="starttls", *, certified_name=HOST, password=PASSWORD, **smtp_options):
        listener = running.enter_context(socket.create_server((HOST, 0)))
        settings = {"sender": SENDER, "host": HOST, "port": listener.getsockname()[1], "security": security}
        if security != "none":
            authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
            authority.issue_cert(certified_name).configure_cert(tls)
            ca_file = tmp_path_factory.mktemp("authority") / "ca.pem"
            authority.cert_pem.write_to_path(ca_file)
            settings |= {"username": USERNAME, "ca_file": str(ca_file)}
            smtp_options["ssl_context" if security == "tls" else "tls_context"] = tls
        server = MailServer(settings, password)
        # aiosmtpd counts only STARTTLS as encryption. A plain server offers a login too, to show that none comes.
        smtp_options |= {"authenticator": server.authenticate, "auth_require_tls": security == "starttls"}
        controller = _Controller(server, listener, **smtp_options)
        controller.start()
        running.callback(controller.stop)
        monkeypatch.setenv(PASSWORD_VARIABLE, password)
        return server

    with ExitStack() as running:
        yield start
