"""The `[pull]` tables of site.toml."""

import ipaddress
import re
from typing import Annotated
from urllib.parse import urlsplit

import msgspec

from generator.settings.table import SettingsTable


class OpenDataDsl(SettingsTable, frozen=True):
    url: str = "https://api.opendatadsl.com/api"
    environment: str = ""

    def __post_init__(self) -> None:
        _require_api_address(self.url)
        if not re.fullmatch(r"[!-~]*", self.environment):
            raise ValueError("environment must be a name in ASCII, without spaces")


class Celigo(SettingsTable, frozen=True):
    url: str = ""
    """Empty means the API of `flow_events.region`."""
    token_env: str = "CELIGO_TOKEN"
    wait_minutes: Annotated[float, msgspec.Meta(gt=0, le=1440)] = 30

    def __post_init__(self) -> None:
        if self.url:
            _require_api_address(self.url)
        # The value is not quoted, in case it is the token itself.
        if not re.fullmatch(r"[A-Z_][A-Z0-9_]*", self.token_env):
            raise ValueError("token_env must name an environment variable in capitals, such as CELIGO_SANDBOX_TOKEN")


class Pull(SettingsTable, frozen=True):
    opendatadsl: OpenDataDsl | None = None
    celigo: dict[str, Celigo] = msgspec.field(default_factory=dict)
    parallel: Annotated[int, msgspec.Meta(ge=1, le=16)] = 4
    retries: Annotated[int, msgspec.Meta(ge=0, le=10)] = 4
    timeout_seconds: Annotated[float, msgspec.Meta(gt=0, le=3600)] = 60

    def __post_init__(self) -> None:
        for name in self.celigo:
            if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,63}", name):
                raise ValueError(
                    f"the environment {name!r} becomes a folder, so name it with small letters, digits, - and _, "
                    "as in [pull.celigo.production]"
                )


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _require_api_address(url: str) -> None:
    parts = urlsplit(url)
    if "@" in url or parts.query or parts.fragment:
        raise ValueError("url must hold no login and no query; credentials come from the environment")
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or not url.isprintable():
        raise ValueError("url must be an address that starts with https://")
    if parts.scheme == "http" and not is_loopback(parts.hostname):
        raise ValueError("url must start with https://, because http would expose the credentials on the network")
