"""Bearer tokens that are renewed as they expire, and OAuth's way to get one for an application (RFC 6749, 4.4)."""

import os
import re
import textwrap
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Annotated

import httpx
import msgspec

from generator import __version__
from generator.errors import TallybookError, UsageError
from generator.settings.oauth import OAuthClient

LIFE_USED = 0.9
"""A token is renewed after this share of its life, so that it does not expire on its way to a server."""


class TokenRefused(TallybookError):
    """The token server turned the application down, and would do so again."""


class TokenUnavailable(TallybookError):
    """The token server could not be reached or had a fault, which may pass."""


class Token(msgspec.Struct):
    """A token server's reply."""

    access_token: Annotated[str, msgspec.Meta(pattern=r"\A[!-~]+\Z")]
    expires_in: float | None = None
    """In seconds. A token without it is used until it is refused."""


class RenewingToken:
    """Holds one token for any number of threads."""

    def __init__(self, fetch: Callable[[], Token]) -> None:
        self._fetch = fetch
        self._lock = threading.Lock()
        self._stale_at = 0.0
        self.issued: list[str] = []
        """Every token so far, so that messages can leave them out."""

    def current(self, refused: str = "") -> str:
        """Returns a token, and fetches one first if the last is old or is the one that a server has just refused."""
        with self._lock:
            if not self.issued or self.issued[-1] == refused or time.monotonic() >= self._stale_at:
                asked_at, token = time.monotonic(), self._fetch()
                self._stale_at = asked_at + LIFE_USED * (token.expires_in or float("inf"))
                self.issued.append(token.access_token)
            return self.issued[-1]


class _Refusal(msgspec.Struct):
    error: str = ""
    error_description: str = ""


@dataclass(frozen=True)
class Application:
    client: OAuthClient
    table: str
    """Where site.toml names it, for messages."""
    variable: str
    usual_scope: str
    timeout_seconds: float
    secret: str = field(repr=False)

    @classmethod
    def from_environment(
        cls, client: OAuthClient, table: str, variable: str, usual_scope: str, timeout_seconds: float
    ) -> "Application":
        if not (secret := os.environ.get(variable, "").strip()):
            raise UsageError(f"site.toml has [{table}]. Put that application's client secret in {variable}.")
        if not secret.isprintable():
            raise UsageError(f"{variable} holds a line break or another unseen character. Copy its value again.")
        return cls(client, table, variable, usual_scope, timeout_seconds, secret)

    def fetch_token(self) -> Token:
        reply = self._ask()
        if reply.is_success:
            # Some servers give the lifetime as text.
            with suppress(ValueError, RecursionError):
                return msgspec.json.decode(reply.content, type=Token, strict=False)
            raise TokenRefused(f"{reply.url.host} answered with no token. Check {self._key('token_url')}.")
        refusal = _Refusal()
        with suppress(ValueError, RecursionError):
            refusal = msgspec.json.decode(reply.content, type=_Refusal)
        # Entra ID goes on with ids that only its own support can use.
        description = refusal.error_description.partition("Trace ID")[0]
        words = self._quote(": ".join(filter(None, [refusal.error, description])))
        answer = f"{reply.url.host} answered {reply.status_code}" + (f" ({words})" if words else "")
        if reply.is_server_error or reply.status_code in (408, 429):
            raise TokenUnavailable(f"the token server {answer}")
        raise TokenRefused(f"The application got no token: {answer}. {self._remedy(refusal)}")

    def _ask(self) -> httpx.Response:
        form = {
            "grant_type": "client_credentials",
            "client_id": self.client.client_id,
            "client_secret": self.secret,
            "scope": self.client.scope or self.usual_scope,
        }
        try:
            return httpx.post(
                self.client.token_url,
                data=form,
                headers={"User-Agent": f"tallybook/{__version__}", "Accept": "application/json"},
                timeout=self.timeout_seconds,
                # A proxy could read what is sent over plain http.
                trust_env=self.client.token_url.lower().startswith("https:"),
            )
        except httpx.RequestError as error:
            cause = self._quote(str(error)) or type(error).__name__
            if "CERTIFICATE_VERIFY_FAILED" in cause:
                raise TokenRefused(
                    f"The certificate of {error.request.url.host} is not trusted ({cause}). "
                    "If a proxy inspects your traffic, set SSL_CERT_FILE to its certificate authority."
                ) from None
            raise TokenUnavailable(
                f"the token server {error.request.url.host} could not be reached ({cause})"
            ) from None
        except (httpx.InvalidURL, ValueError, ImportError, OSError) as error:
            raise TokenRefused(
                f"No connection to the token server could be set up ({type(error).__name__}). "
                f"Check {self._key('token_url')}, and the variables HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE."
            ) from None

    def _remedy(self, refusal: _Refusal) -> str:
        match refusal.error:
            case "invalid_client" if re.search("(?i)expired", refusal.error_description):
                return f"Make a new client secret for the application, and put it in {self.variable}."
            case "invalid_client":
                return f"Check that {self.variable} holds the secret's value, not its id, and {self._key('client_id')}."
            case "unauthorized_client" | "unsupported_grant_type":
                return f"Check {self._key('client_id')}, and that the tenant in token_url has that application."
            case "invalid_scope" | "invalid_resource" | "invalid_grant":
                return f"Check {self._key('scope')}, and that an administrator has granted the application its rights."
        return f"Check {self._key('token_url')}, and the tenant in it."

    def _key(self, key: str) -> str:
        return f"{self.table}.{key} in site.toml"

    def _quote(self, text: str) -> str:
        return textwrap.shorten(text.replace(self.secret, "***")[:2000], 200, placeholder=" ...")
