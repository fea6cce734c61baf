"""The `[email]` table of site.toml."""

from datetime import date
from typing import Annotated, Literal

import msgspec

from generator.errors import UsageError
from generator.periods import named
from generator.settings.base import SettingsTable, require_web_addresses
from generator.settings.oauth import OAuthClient

DIGEST_PERIOD = "last-week"


class RecipientList(SettingsTable, frozen=True):
    recipients: Annotated[tuple[str, ...], msgspec.Meta(min_length=1)]
    system: str | None = None
    link: str = ""
    period: str = ""

    def __post_init__(self) -> None:
        require_web_addresses(self, "link")
        try:
            named(self.period or DIGEST_PERIOD, date(2000, 1, 1))
        except UsageError as error:
            raise ValueError(str(error).removesuffix(".")) from None


class Email(SettingsTable, frozen=True):
    sender: str = ""
    host: str = ""
    port: Annotated[int, msgspec.Meta(ge=1, le=65535)] | None = None
    security: Literal["starttls", "tls", "none"] = "starttls"
    username: str = ""
    oauth: OAuthClient | None = None
    ca_file: str = ""
    timeout_seconds: Annotated[float, msgspec.Meta(gt=0)] = 30
    max_attachment_mb: Annotated[float, msgspec.Meta(gt=0)] = 10
    lists: dict[str, RecipientList] = {}
