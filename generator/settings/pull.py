"""The `[pull]` tables of site.toml."""

from generator.settings.table import SettingsTable


class Pull(SettingsTable, frozen=True):
    pass
