"""The table [masking] of site.toml."""

import re

from generator.settings.base import SettingsTable


class Masking(SettingsTable, frozen=True):
    secrets: tuple[str, ...] = ()
    identifiers: tuple[str, ...] = ()
    """These get a tag when they are masked, so that two of them stay apart."""

    def __post_init__(self) -> None:
        for pattern in (*self.secrets, *self.identifiers):
            try:
                matches_nothing = re.fullmatch(pattern, "")
            except (re.error, OverflowError) as error:
                raise ValueError(f"{pattern!r} is not a regular expression: {error}") from None
            if matches_nothing:
                raise ValueError(f"{pattern!r} matches empty text; make it need at least one character")
