"""Checks on the settings that name a server, or the variable that holds a login to it."""

import ipaddress
import re
from urllib.parse import urlsplit

from generator.settings.base import SettingsTable


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def require_api_address(url: str) -> None:
    parts = urlsplit(url)
    if "@" in url or parts.query or parts.fragment:
        raise ValueError("url must hold no login and no query; credentials come from the environment")
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or not url.isprintable():
        raise ValueError("url must be an address that starts with https://")
    if parts.scheme == "http" and not is_loopback(parts.hostname):
        raise ValueError("url must start with https://, because http would expose the credentials on the network")


def require_variable_names(table: SettingsTable, example: str, *keys: str) -> None:
    for key in keys:
        # The value is not quoted, in case it is the credential itself.
        if not re.fullmatch(r"[A-Z_][A-Z0-9_]*", getattr(table, key)):
            raise ValueError(f"{key} must name an environment variable in capitals, such as {example}")
