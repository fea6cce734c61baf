"""The `[notify.NAME]` tables of site.toml."""

import re

from generator.settings.base import SettingsTable, require_web_addresses


class Destination(SettingsTable, frozen=True):
    url_env: str
    owner: str = ""
    system: str | None = None
    link: str = ""

    def __post_init__(self) -> None:
        require_web_addresses(self, "link")
        if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", self.url_env):
            raise ValueError('url_env names the variable that holds the address, such as "OPS_WEBHOOK_URL"')
