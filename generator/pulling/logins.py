"""Credentials, which come from the environment and nowhere else."""

import base64
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from generator.errors import UsageError
from generator.oauth import Application, Token

if TYPE_CHECKING:
    from generator.pulling.session import Session


@dataclass(frozen=True)
class Login:
    variables: str
    """Where it came from, for messages."""
    authorization: str = field(repr=False)
    secrets: tuple[str, ...] = field(repr=False)
    fetch_token: Callable[["Session"], Token] | None = None
    """Exchanges the login for a bearer token, which is sent in its place and renewed when it is old or refused."""


def bearer_login(variable: str) -> Login:
    if not (token := read_variable(variable)):
        raise UsageError(f"{variable} is not set. Set it to an API token.")
    return Login(variable, f"Bearer {token}", (token,))


def basic_login(variables: str, user: str, password: str) -> Login:
    encoded = base64.b64encode(f"{user}:{password}".encode(errors="surrogateescape")).decode()
    return Login(variables, f"Basic {encoded}", (encoded, password, user))


def application_login(application: Application) -> Login:
    variables = f"{application.variable} and [{application.table}] in site.toml"
    return Login(variables, application.client.client_id, (application.secret,), lambda _: application.fetch_token())


def read_variable(variable: str) -> str:
    value = os.environ.get(variable, "").strip()
    # Checked here because the HTTP library quotes a header that it cannot send.
    if not (value.isascii() and value.isprintable()):
        raise UsageError(f"{variable} holds a line break or a character that is not ASCII. Copy its value again.")
    return value
