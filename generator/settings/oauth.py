"""The `oauth` table of site.toml, which names an application that logs in by itself."""

from typing import Annotated

import msgspec

from generator.settings.base import SettingsTable
from generator.settings.servers import require_api_address


class OAuthClient(SettingsTable, frozen=True):
    token_url: str
    client_id: Annotated[str, msgspec.Meta(min_length=1)]
    scope: str = ""
    """Empty means the usual scope of the service that the token is for."""

    def __post_init__(self) -> None:
        try:
            require_api_address(self.token_url)
        except ValueError as error:
            raise ValueError(str(error).replace("url must", "token_url must")) from None
