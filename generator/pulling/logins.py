"""Credentials, which come from the environment and nowhere else."""

import base64
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from generator.errors import UsageError

if TYPE_CHECKING:
    from generator.pulling.session import Session


@dataclass(frozen=True)
class Login:
    variables: str
    """Where it came from, for messages."""
    authorization: str = field(repr=False)
    secrets: tuple[str, ...] = field(repr=False)
    fetch_token: Callable[["Session"], str] | None = None
    """Exchanges the login for a bearer token, which is sent in its place and fetched again when it is refused."""

    def hide(self, text: str) -> str:
        """A server may repeat the credentials in its error message."""
        for secret in self.secrets:
            text = text.replace(secret, "***")
        return text


def bearer_login(variable: str) -> Login:
    if not (token := _read(variable)):
        raise UsageError(f"{variable} is not set. Set it to an API token.")
    return Login(variable, f"Bearer {token}", (token,))


def basic_login(variables: str, user: str, password: str) -> Login:
    encoded = base64.b64encode(f"{user}:{password}".encode(errors="surrogateescape")).decode()
    return Login(variables, f"Basic {encoded}", (encoded, password, user))


def opendatadsl_login() -> Login:
    email, key = _read("ODSL_EMAIL"), _read("ODSL_API_KEY")
    if email and key:
        return basic_login("ODSL_EMAIL and ODSL_API_KEY", email, key)
    if _read("ODSL_TOKEN"):
        return bearer_login("ODSL_TOKEN")
    raise UsageError("There is no login. Set both ODSL_EMAIL and ODSL_API_KEY, or set ODSL_TOKEN.")


def _read(variable: str) -> str:
    value = os.environ.get(variable, "").strip()
    # Checked here because the HTTP library quotes a header that it cannot send.
    if not (value.isascii() and value.isprintable()):
        raise UsageError(f"{variable} holds a line break or a character that is not ASCII. Copy its value again.")
    return value
