"""Logging in to a mail server, with a password or with an application's token."""

import base64
import os
import re
import smtplib
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from generator.errors import TallybookError, UsageError
from generator.settings.email import Email

if TYPE_CHECKING:
    from generator.oauth import RenewingToken

PASSWORD_VARIABLE = "TALLYBOOK_SMTP_PASSWORD"
SECRET_VARIABLE = "TALLYBOOK_SMTP_CLIENT_SECRET"
MICROSOFT_SCOPE = "https://outlook.office365.com/.default"
LOGGED_IN, CHALLENGE = 235, 334

USE_OAUTH = f"Put an application's client secret in {SECRET_VARIABLE}, and add [email.oauth]"
PASSWORDS_ARE_OFF = re.compile(r"\b5\.7\.30\b|\b5\.7\.139\b.*basic auth", re.IGNORECASE)
"""How Microsoft 365 says that it takes no password."""


@dataclass(frozen=True)
class PasswordLogin:
    username: str
    password: str = field(repr=False)

    @property
    def secrets(self) -> list[str]:
        return [self.password, _encoded(self.password), self._plain]

    @property
    def _plain(self) -> str:
        return _encoded(f"\0{self.username}\0{self.password}")

    def log_in(self, connection: smtplib.SMTP) -> None:
        if not {"PLAIN", "LOGIN", "CRAM-MD5"} & _mechanisms(connection):
            raise TallybookError(f"The mail server takes no password. {USE_OAUTH} in site.toml.")
        if (self.username + self.password).isascii():
            connection.login(self.username, self.password)
        else:  # smtplib encodes a login as ASCII, but PLAIN is defined on UTF-8.
            _authenticate(connection, "PLAIN", self._plain)

    def remedy(self, reply: str) -> str:
        if PASSWORDS_ARE_OFF.search(reply):
            return f"It no longer takes a password. {USE_OAUTH}"
        if "5.7.9" in reply:
            return f"Put an app password in {PASSWORD_VARIABLE}, not the account's own, and check email.username"
        return f"Check {PASSWORD_VARIABLE}, and email.username"


@dataclass(frozen=True)
class TokenLogin:
    username: str
    token: "RenewingToken"

    @property
    def secrets(self) -> list[str]:
        return [*self.token.issued, *map(self._response, self.token.issued)]

    def log_in(self, connection: smtplib.SMTP) -> None:
        from generator.oauth import TokenUnavailable

        if "XOAUTH2" not in _mechanisms(connection):
            raise TallybookError(
                f"The mail server takes no token (XOAUTH2). Remove [email.oauth] from site.toml, and put a password in "
                f"{PASSWORD_VARIABLE}."
            )
        try:
            token = self.token.current()
        except TokenUnavailable as error:
            raise TallybookError(f"There is no token for the mail server: {error}. Try again later.") from None
        _authenticate(connection, "XOAUTH2", self._response(token))

    def remedy(self, reply: str) -> str:
        return (
            "The application needs the right SMTP.SendAsApp and access to the mailbox, which must have SMTP AUTH "
            "turned on. Check those, and email.username and email.oauth.scope"
        )

    def _response(self, token: str) -> str:
        return _encoded(f"user={self.username}\x01auth=Bearer {token}\x01\x01")


def read_login(settings: Email) -> PasswordLogin | TokenLogin | None:
    """Returns the login that site.toml asks for, with its secret from the environment."""
    if not settings.username:
        if settings.oauth:
            raise UsageError("[email.oauth] needs the mailbox to send from. Set email.username in site.toml.")
        return None
    if settings.security == "none":
        raise UsageError(
            'A login is never sent over a plain connection. In site.toml, set email.security to "starttls" '
            'or "tls", or remove email.username.'
        )
    if settings.oauth:
        from generator.oauth import Application, RenewingToken

        application = Application.from_environment(
            settings.oauth, "email.oauth", SECRET_VARIABLE, MICROSOFT_SCOPE, settings.timeout_seconds
        )
        return TokenLogin(settings.username, RenewingToken(application.fetch_token))
    if not (password := os.environ.get(PASSWORD_VARIABLE)):
        raise UsageError(f"site.toml sets email.username. Put its password in the variable {PASSWORD_VARIABLE}.")
    return PasswordLogin(settings.username, password)


def _mechanisms(connection: smtplib.SMTP) -> set[str]:
    return set(connection.esmtp_features["auth"].upper().split())


def _authenticate(connection: smtplib.SMTP, mechanism: str, response: str) -> None:
    code, text = connection.docmd("AUTH", f"{mechanism} {response}")
    if code == CHALLENGE:  # A server may hold back its refusal until it has had an empty answer.
        code, text = connection.docmd("")
    if code != LOGGED_IN:
        raise smtplib.SMTPAuthenticationError(code, text)


def _encoded(text: str) -> str:
    return base64.b64encode(text.encode(errors="surrogateescape")).decode()
