"""The tables `[pull.airflow.NAME]` and `[pull.sql.NAME]` of site.toml."""

import re
from typing import Literal

from generator.settings.base import SettingsTable
from generator.settings.reports import table_folders
from generator.settings.servers import require_api_address, require_variable_names


class Airflow(SettingsTable, frozen=True):
    url: str
    version: Literal[2, 3] = 3
    username_env: str = "AIRFLOW_USERNAME"
    password_env: str = "AIRFLOW_PASSWORD"
    token_env: str = "AIRFLOW_TOKEN"

    def __post_init__(self) -> None:
        require_api_address(self.url)
        if re.search(r"/api/v[12]/?$", self.url):
            raise ValueError("url must be the address of Airflow's pages, without /api/v1 or /api/v2")
        require_variable_names(self, "AIRFLOW_STAGING_PASSWORD", "username_env", "password_env", "token_env")


class Sql(SettingsTable, frozen=True):
    url_env: str
    into: str
    query: str

    def __post_init__(self) -> None:
        require_variable_names(self, "WAREHOUSE_URL", "url_env")
        *others, last = table_folders()
        if not re.fullmatch(rf"({'|'.join(table_folders())})(/\w[\w-]*)*/?", self.into):
            raise ValueError(f"into must be {', '.join(others)} or {last}, or a folder in one, such as {last}/nightly")
        if not all(re.search(rf"(?<![:\w]):{day}\b", self.query) for day in ("first", "last")):
            raise ValueError("query must choose its rows by the days :first and :last")
        if re.search(r":(first|last)::", self.query):
            raise ValueError("query cannot have :: straight after :first or :last. Write CAST(:first AS date)")

    def folder(self, name: str) -> str:
        """Returns where the rows are stored. A report's own folder is shared, so a query gets one inside it."""
        into = self.into.rstrip("/")
        return into if "/" in into else f"{into}/{name}"
