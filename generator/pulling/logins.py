"""Credentials, which come from the environment and nowhere else."""

import base64
import os
from dataclasses import dataclass, field

from generator.errors import UsageError


@dataclass(frozen=True)
class Login:
    variables: str
    """Where it came from, for messages."""
    authorization: str = field(repr=False)
    secrets: tuple[str, ...] = field(repr=False)

    def hide(self, text: str) -> str:
        """A server may repeat the credentials in its error message."""
        for secret in self.secrets:
            text = text.replace(secret, "***")
        return text


def bearer_login(variable: str) -> Login:
    if not (token := _read(variable)):
        raise UsageError(f"{variable} is not set. Set it to an API token.")
    return Login(variable, f"Bearer {token}", (token,))


def opendatadsl_login() -> Login:
    email, key = _read("ODSL_EMAIL"), _read("ODSL_API_KEY")
    if email and key:
        encoded = base64.b64encode(f"{email}:{key}".encode()).decode()
        return Login("ODSL_EMAIL and ODSL_API_KEY", f"Basic {encoded}", (encoded, key, email))
    if _read("ODSL_TOKEN"):
        return bearer_login("ODSL_TOKEN")
    raise UsageError("There is no login. Set both ODSL_EMAIL and ODSL_API_KEY, or set ODSL_TOKEN.")


def _read(variable: str) -> str:
    value = os.environ.get(variable, "").strip()
    # Checked here because the HTTP library quotes a header that it cannot send.
    if not (value.isascii() and value.isprintable()):
        raise UsageError(f"{variable} holds a line break or a character that is not ASCII. Copy its value again.")
    return value
