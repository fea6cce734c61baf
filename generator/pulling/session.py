"""Requests to one vendor: retried within bounds, and with credentials that go to that vendor only."""

import textwrap
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from email.utils import parsedate_to_datetime
from functools import partial
from typing import IO, Any, TypeVar

import httpx
import msgspec

from generator import __version__
from generator.masking import mask
from generator.oauth import RenewingToken, TokenRefused, TokenUnavailable
from generator.pulling.logins import Login
from generator.settings.pull import Pull
from generator.settings.servers import is_loopback

T = TypeVar("T")

FIRST_RETRY_SECONDS = 1.0
LONGEST_RETRY_SECONDS = 60.0
LONGEST_PAUSE_SECONDS = 900
MOST_PAUSES = 10
MOST_FAILURES_IN_A_ROW = 12


class Halt(Exception):
    """Nothing more can be had from this source in this pull."""


class Failure(Exception):
    """One thing could not be had; others still may."""


class NotFound(Failure):
    def __init__(self, answer: str) -> None:
        super().__init__(f"{answer}. Check url in site.toml.")
        self.answer = answer


class DamagedFile(Failure):
    """A file of an earlier pull cannot be read, so nothing can be merged into it."""

    def __init__(self, cause: Exception) -> None:
        super().__init__(f"the stored file cannot be read ({cause}). Repair it, or move it away.")


class Glitch(Failure):
    """A failure that another attempt may not meet."""


class _Throttled(Exception):
    pass


class Session:
    """Shared by the threads of one source."""

    def __init__(
        self, url: str, login: Login, limits: Pull, headers: Mapping[str, str] | None = None, reason_header: str = ""
    ) -> None:
        """`reason_header` names the header in which the server says why it refuses, if it has one."""
        self._reason_header = reason_header
        self._login = login
        self._token = RenewingToken(partial(login.fetch_token, self)) if login.fetch_token else None
        self._retries = limits.retries
        self._stopped = threading.Event()
        self._paused_until = 0.0
        self._failures_in_a_row = 0
        try:
            self._address = httpx.URL(url)
            # The files' host gets a client of its own, which has no credentials to send.
            self._files = self._client(limits, {"Accept-Encoding": "identity"}, self._require_private)
            self._api = self._client(limits, {"Accept": "application/json", **(headers or {})}, self._require_own_host)
        except (httpx.InvalidURL, ValueError, ImportError, OSError) as error:
            raise Halt(
                f"No connection could be set up ({type(error).__name__}). "
                "Check url in site.toml, and the variables HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE."
            ) from None

    def close(self) -> None:
        self._api.close()
        self._files.close()

    def stop(self) -> None:
        """Ends every thread's waiting, and refuses further requests."""
        self._stopped.set()

    def sleep(self, seconds: float) -> None:
        if self._stopped.wait(max(seconds, 0)):
            raise Halt("The pull was stopped.")

    def quote(self, text: str) -> str:
        """Returns a server's own words for one line of a message, without the credentials that it may repeat."""
        for secret in (*(self._token.issued if self._token else ()), *self._login.secrets):
            text = text.replace(secret, "***")
        return textwrap.shorten(mask(text[:2000]), 200, placeholder=" ...")

    def get(self, target: str, **query: int | str) -> httpx.Response:
        return self.retrying(lambda: self._call("GET", target, params=query or None))

    def post(self, target: str, body: Mapping[str, Any]) -> httpx.Response:
        return self.retrying(lambda: self._call("POST", target, json=body))

    def sign_in(self, target: str, body: Mapping[str, Any]) -> httpx.Response:
        """Makes one attempt to post a login, for a `Login.fetch_token`."""
        return self._check(self._send("POST", target, json=body))

    def download(self, link: str, into: IO[bytes]) -> None:
        """Makes one attempt to store a link's bytes as sent.

        The link is itself a credential, so no message shows it.
        """
        with self._network("the download host"), self._files.stream("GET", link, follow_redirects=True) as reply:
            if not reply.is_success:
                expired = ": the link has expired or is not valid" if reply.is_client_error else ""
                raise Glitch(f"the download host answered {reply.status_code}{expired}")
            into.writelines(reply.iter_raw())

    def retrying(self, attempt: Callable[[], T]) -> T:
        glitches = pauses = 0
        while True:
            self.sleep(self._paused_until - time.monotonic())
            try:
                return attempt()
            except _Throttled:
                if (pauses := pauses + 1) > MOST_PAUSES:
                    raise Halt(
                        f"{self._address.host} still limits requests (429) after {MOST_PAUSES} pauses. "
                        "Lower pull.parallel in site.toml, or pull later."
                    ) from None
            except Glitch as glitch:
                if (glitches := glitches + 1) > self._retries:
                    raise self._giving_up(glitch) from None
                self.sleep(min(FIRST_RETRY_SECONDS * 2 ** (glitches - 1), LONGEST_RETRY_SECONDS))

    def _giving_up(self, glitch: Glitch) -> Exception:
        # Without this, an outage would cost every one of thousands of requests its full round of retries.
        self._failures_in_a_row += 1
        if self._failures_in_a_row >= MOST_FAILURES_IN_A_ROW:
            return Halt(f"{MOST_FAILURES_IN_A_ROW} requests in a row failed; in the last, {glitch}. Pull again later.")
        tries = f" (tried {self._retries + 1} times)" if self._retries else ""
        return Failure(f"{glitch}{tries}. Pull again later.")

    def _call(self, method: str, target: str, **options: Any) -> httpx.Response:
        authorization = self._authorization()
        reply = self._send(method, target, headers={"Authorization": authorization}, **options)
        if reply.status_code == 401 and self._token:
            renewed = self._authorization(refused=authorization)
            reply = self._send(method, target, headers={"Authorization": renewed}, **options)
        return self._check(reply)

    def _authorization(self, refused: str = "") -> str:
        """Returns the header's value. Of the threads that find a token expired, only the first fetches another."""
        if not self._token:
            return self._login.authorization
        try:
            return f"Bearer {self._token.current(refused.removeprefix('Bearer '))}"
        except TokenUnavailable as error:
            raise Glitch(str(error)) from None
        except TokenRefused as error:
            raise Halt(str(error)) from None

    def _send(self, method: str, target: str, **options: Any) -> httpx.Response:
        with self._network(self._address.host):
            return self._api.request(method, target, **options)

    def _check(self, reply: httpx.Response) -> httpx.Response:
        host = self._address.host
        if reply.is_success:
            self._failures_in_a_row = 0
            return reply

        words = self.quote(reply.headers.get(self._reason_header) or reply.text)
        answer = f"{host} answered {reply.status_code}" + (f" ({words})" if words else "")
        self._pause_as_asked(reply)
        match reply.status_code:
            case 429:
                raise _Throttled
            case status if status == 408 or status >= 500:
                raise Glitch(answer)
            case 401:
                raise Halt(
                    f"The login was refused: {answer}. "
                    f"Check {self._login.variables}: credentials expire, and belong to one region and environment."
                )
            case 403:
                raise Failure(f"{answer}. Check {self._login.variables}, and what that login is allowed to do.")
            case 404:
                self._failures_in_a_row = 0
                raise NotFound(answer)
            case status if status < 400:
                raise Failure(f"{host} answered with a redirect, which is not followed. Check url in site.toml.")
        raise Failure(f"{answer}. The vendor's support can say why the request was refused.")

    def _pause_as_asked(self, reply: httpx.Response) -> None:
        """Holds back every thread for as long as the server asks, since a rate limit is the whole account's."""
        seconds = _retry_after(reply.headers)
        if seconds is None:
            seconds = 5 * FIRST_RETRY_SECONDS if reply.status_code == 429 else 0
        if seconds > LONGEST_PAUSE_SECONDS:
            raise Halt(f"{self._address.host} asks for a pause of {seconds / 60:,.0f} minutes. Pull again after that.")
        self._paused_until = max(self._paused_until, time.monotonic() + seconds)

    @contextmanager
    def _network(self, host: str) -> Iterator[None]:
        try:
            yield
        except httpx.TimeoutException:
            raise Glitch(f"{host} did not answer within pull.timeout_seconds") from None
        except (httpx.InvalidURL, UnicodeError):
            raise Failure("the vendor gave a link that is not an address. Pull again later.") from None
        except httpx.RequestError as error:
            cause = self.quote(str(error))
            if "CERTIFICATE_VERIFY_FAILED" in cause:
                raise Halt(
                    f"The certificate of {host} is not trusted ({cause}). "
                    "If a proxy inspects your traffic, set SSL_CERT_FILE to its certificate authority."
                ) from None
            raise Glitch(f"the connection to {host} failed ({cause})") from None

    def _client(self, limits: Pull, headers: dict[str, str], guard: Callable[[httpx.Request], None]) -> httpx.Client:
        return httpx.Client(
            base_url=self._address,
            headers={"User-Agent": f"tallybook/{__version__}", **headers},
            timeout=limits.timeout_seconds,
            event_hooks={"request": [guard]},
            # A proxy could read what is sent over plain http.
            trust_env=self._address.scheme == "https",
        )

    def _require_own_host(self, request: httpx.Request) -> None:
        if (request.url.scheme, request.url.netloc) != (self._address.scheme, self._address.netloc):
            raise Failure("the next page is on another host, which must not get the token. Check url in site.toml.")

    def _require_private(self, request: httpx.Request) -> None:
        is_local = request.url.scheme == "http" and is_loopback(request.url.host) and is_loopback(self._address.host)
        if request.url.scheme != "https" and not is_local:
            raise Failure("the download link is not https, so it was not followed. Check url in site.toml.")


def parse(reply: httpx.Response, shape: type[T], *, empty: T | None = None) -> T:
    """Decodes a reply's JSON. `empty` stands for a reply without a body, where that is an answer."""
    if empty is not None and reply.content.strip() in (b"", b"null"):
        return empty
    try:
        return msgspec.json.decode(reply.content, type=shape)
    except (ValueError, RecursionError) as error:
        raise Failure(f"the reply is not the JSON that was expected ({error}). Check url in site.toml.") from None


def _retry_after(headers: httpx.Headers) -> float | None:
    """Returns the seconds that Retry-After asks for. It holds seconds, or a time by the server's clock."""
    value = headers.get("Retry-After", "")
    try:
        if value[:1].isdigit():
            return float(value)
        return (parsedate_to_datetime(value) - parsedate_to_datetime(headers.get("Date", ""))).total_seconds()
    except (ValueError, TypeError):
        return None
