"""The `[pull]` tables of site.toml."""

import re
from typing import Annotated

import msgspec

from generator.file_names import is_device_name
from generator.settings.base import SettingsTable
from generator.settings.oauth import OAuthClient
from generator.settings.pull_tools import Airflow, Sql
from generator.settings.servers import require_api_address, require_variable_names


class OpenDataDsl(SettingsTable, frozen=True):
    url: str = "https://api.opendatadsl.com/api"
    environment: str = ""
    oauth: OAuthClient | None = None

    def __post_init__(self) -> None:
        require_api_address(self.url)
        if not re.fullmatch(r"[!-~]*", self.environment):
            raise ValueError("environment must be a name in ASCII, without spaces")


class Celigo(SettingsTable, frozen=True):
    url: str = ""
    """Empty means the API of `flow_events.region`."""
    token_env: str = "CELIGO_TOKEN"
    wait_minutes: Annotated[float, msgspec.Meta(gt=0, le=1440)] = 30

    def __post_init__(self) -> None:
        if self.url:
            require_api_address(self.url)
        require_variable_names(self, "CELIGO_SANDBOX_TOKEN", "token_env")


class Pull(SettingsTable, frozen=True):
    opendatadsl: OpenDataDsl | None = None
    celigo: dict[str, Celigo] = msgspec.field(default_factory=dict)
    airflow: dict[str, Airflow] = msgspec.field(default_factory=dict)
    sql: dict[str, Sql] = msgspec.field(default_factory=dict)
    parallel: Annotated[int, msgspec.Meta(ge=1, le=16)] = 4
    retries: Annotated[int, msgspec.Meta(ge=0, le=10)] = 4
    timeout_seconds: Annotated[float, msgspec.Meta(gt=0, le=3600)] = 60

    def __post_init__(self) -> None:
        for kind in ("celigo", "airflow", "sql"):
            for name in getattr(self, kind):
                if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,63}", name) or is_device_name(name):
                    raise ValueError(
                        f"the name {name!r} becomes a folder, so write it with small letters, digits, - and _, "
                        f"and not as a device of Windows such as nul, but as in [pull.{kind}.production]"
                    )
        folders = [table.folder(name) for name, table in self.sql.items()]
        if shared := next((folder for folder in folders if folders.count(folder) > 1), None):
            raise ValueError(f"two queries would be stored in {shared}. Give each a folder of its own with `into`")
