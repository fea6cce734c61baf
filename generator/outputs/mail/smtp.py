"""Handing messages to a mail server."""

import copy
import smtplib
import socket
import ssl
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from email.message import EmailMessage
from itertools import chain, filterfalse
from pathlib import Path

from generator.errors import TallybookError, UsageError
from generator.outputs.mail.addresses import is_plain
from generator.outputs.mail.login import PASSWORDS_ARE_OFF, USE_OAUTH, PasswordLogin, TokenLogin, read_login
from generator.settings.email import Email

DEFAULT_PORTS = {"starttls": 587, "tls": 465, "none": 25}
LOGIN_REQUIRED, TOO_LARGE = 530, 552


@dataclass(frozen=True)
class Refusal:
    recipient: str
    reason: str


def send(messages: Sequence[EmailMessage], settings: Email, content: Path) -> list[Refusal]:
    """Sends each message to the recipients in its To header, and returns those who did not get it.

    Trouble with the server raises an error while nobody has had a message; after that it makes refusals.
    """
    if not all(message["From"] for message in messages):
        raise UsageError("The mail has no sender. Set email.sender in site.toml.")
    server = _Server.from_settings(settings, content)
    refusals: list[Refusal] = []
    any_sent = False
    for message in chain.from_iterable(map(_by_alphabet, messages)):
        recipients = list(dict.fromkeys(address.addr_spec for address in message["To"].addresses))
        try:
            reasons = server.deliver(message, recipients)
        except TallybookError as error:
            if not any_sent:
                raise
            reasons = dict.fromkeys(recipients, str(error))
        any_sent |= len(reasons) < len(recipients)
        refusals += [Refusal(recipient, reason) for recipient, reason in reasons.items()]
    return refusals


@dataclass(frozen=True)
class _Server:
    settings: Email
    port: int
    tls: ssl.SSLContext
    login: PasswordLogin | TokenLogin | None

    @classmethod
    def from_settings(cls, settings: Email, content: Path) -> "_Server":
        if not settings.host:
            raise UsageError("No mail server is set. Set email.host in site.toml, or write the mail with --out.")
        login = read_login(settings)
        ca_file = content / settings.ca_file if settings.ca_file else None
        try:
            tls = ssl.create_default_context(cafile=ca_file)
        except OSError as error:
            cause = "it holds no PEM certificate" if isinstance(error, ssl.SSLError) else error.strerror
            raise UsageError(f"{ca_file}: {cause}. Correct email.ca_file in site.toml.") from None
        return cls(settings, settings.port or DEFAULT_PORTS[settings.security], tls, login)

    def __str__(self) -> str:
        return f"The mail server {self.settings.host}:{self.port}"

    def deliver(self, message: EmailMessage, recipients: list[str]) -> dict[str, str]:
        """Sends a message, and returns the reason for each recipient that was refused.

        Each message has a connection of its own, as a refusal may close one.
        """
        try:
            with closing(self._connect()) as connection:
                self._secure_and_log_in(connection)
                reasons = self._submit(connection, message, recipients)
                with suppress(OSError):  # The server has answered for the message by now.
                    connection.quit()
                return reasons
        except (OSError, UnicodeError) as error:
            raise TallybookError(f"{self} {self._explain(error)} in site.toml.") from None

    def _connect(self) -> smtplib.SMTP:
        host, timeout = self.settings.host, self.settings.timeout_seconds
        if self.settings.security == "tls":
            return smtplib.SMTP_SSL(host, self.port, timeout=timeout, context=self.tls)
        return smtplib.SMTP(host, self.port, timeout=timeout)

    def _secure_and_log_in(self, connection: smtplib.SMTP) -> None:
        connection.ehlo_or_helo_if_needed()
        if self.settings.security == "starttls":
            if not connection.has_extn("starttls"):
                raise TallybookError(
                    f"{self} does not offer STARTTLS. Check email.port and email.security in site.toml."
                )
            connection.starttls(context=self.tls)
            connection.ehlo()
        if self.login:
            if not connection.has_extn("auth"):
                raise TallybookError(f"{self} takes no login. Remove email.username from site.toml.")
            self.login.log_in(connection)

    def _submit(self, connection: smtplib.SMTP, message: EmailMessage, recipients: list[str]) -> dict[str, str]:
        try:
            refused = connection.send_message(message, to_addrs=recipients)
        except smtplib.SMTPRecipientsRefused as error:
            # A server that hangs up at one recipient sends to none, not even to those it had accepted.
            last_reply = list(error.recipients.values())[-1]
            refused = dict.fromkeys(recipients, last_reply) | error.recipients
        except (smtplib.SMTPDataError, smtplib.SMTPSenderRefused) as error:
            reply = self._refusal(error.smtp_code, error.smtp_error)
            if error.smtp_code == TOO_LARGE:
                return dict.fromkeys(recipients, f"{reply}. Lower email.max_attachment_mb in site.toml.")
            if isinstance(error, smtplib.SMTPSenderRefused):
                raise
            return dict.fromkeys(recipients, reply)
        except smtplib.SMTPNotSupportedError:
            return dict.fromkeys(
                recipients, "The server takes only addresses in ASCII (it lacks SMTPUTF8). Use another address."
            )
        return {recipient: self._refusal(*reply) for recipient, reply in refused.items()}

    def _explain(self, error: Exception) -> str:
        """Says what the server did, and the settings to look at."""
        if isinstance(error, TimeoutError) or isinstance(error.__context__, TimeoutError):
            return (
                f"did not answer within {self.settings.timeout_seconds:g} s. "
                "Check email.port and email.security, or raise email.timeout_seconds"
            )
        match error:
            case ssl.SSLCertVerificationError():
                return (
                    f"has a certificate that cannot be trusted ({error.verify_message.rstrip('.')}). "
                    "Check email.host, or name your organisation's authority as email.ca_file"
                )
            case ssl.SSLError():
                return f"could not agree on encryption ({error.reason}). Check email.port and email.security"
            case smtplib.SMTPAuthenticationError(smtp_code=code, smtp_error=text) if self.login:
                reply = self._reply(code, text)
                return f"refused the login ({reply}). {self.login.remedy(reply)}"
            case smtplib.SMTPSenderRefused(smtp_code=code, smtp_error=text):
                keys = "email.username and email.security" if code == LOGIN_REQUIRED else "email.sender"
                return f"refused mail from {error.sender} ({self._reply(code, text)}). Check {keys}"
            case smtplib.SMTPResponseException(smtp_code=code, smtp_error=text):
                return f"turned the connection down ({self._reply(code, text)}). Try later, or check email.host"
            case socket.gaierror() | UnicodeError():
                return "was not found. Check email.host"
        return f"could not be used ({error}). Check email.host, email.port and email.security"

    def _reply(self, code: int, text: bytes | str) -> str:
        """Returns a reply in one line, without the credentials that the server may repeat."""
        words = text.decode(errors="replace") if isinstance(text, bytes) else text
        for secret in self.login.secrets if self.login else ():
            words = words.replace(secret, "***")
        return " ".join([str(code), *words.split()])

    def _refusal(self, code: int, text: bytes | str) -> str:
        """Returns the reply to a message. A server may take a password at the login, and only now turn it down."""
        if PASSWORDS_ARE_OFF.search(reply := self._reply(code, text)):
            raise TallybookError(f"{self} no longer takes a password ({reply}). {USE_OAUTH} in site.toml.")
        return reply


def _by_alphabet(message: EmailMessage) -> Iterator[EmailMessage]:
    """Yields one copy for the addresses in ASCII and one for the others.

    A message that names an address in another alphabet is refused by every server on its way that lacks SMTPUTF8.
    """
    addresses = message["To"].addresses
    groups = [list(filter(is_plain, addresses)), list(filterfalse(is_plain, addresses))]
    if not all(groups):
        yield message
        return
    for group in groups:
        copied = copy.deepcopy(message)
        copied.replace_header("To", group)
        yield copied
