"""What the links of the single file land on. It has no script to filter a table, so a link gets its own few rows."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple
from urllib.parse import parse_qs
from zoneinfo import ZoneInfo

import numpy as np

from generator.rendering.links import anchor_for, safe_url
from generator.rendering.presenter import Presenter
from generator.rendering.tables import FormattedTable, Rows, TableView
from generator.reports.links import source_link
from generator.reports.parts import Tab, Table
from generator.service.used_files import SOURCES


class Excerpt(NamedTuple):
    anchor: str
    table: Table


@dataclass(eq=False)
class LinksInFile:
    """Leads a link to its tab, its panel, its excerpt or its line in Sources. Any other link leads nowhere."""

    anchors: set[str]
    files: Iterable[str]
    """The input files that Sources lists."""
    excerpts: dict[str, Excerpt] = field(default_factory=dict)
    """By link."""
    linked_files: dict[str, str] = field(default_factory=dict)
    """The anchor of each file to which a link has led so far."""

    def __post_init__(self) -> None:
        self._file_by_link = {source_link(file): file for file in self.files}

    def __call__(self, link: str) -> str:
        if "://" in link:
            return safe_url(link)
        if link in self.excerpts:
            return f"#{self.excerpts[link].anchor}"
        if file := self._file_by_link.get(link):
            return "#" + self.linked_files.setdefault(file, f"file-{len(self.linked_files) + 1}")
        return f"#{anchor_for(link)}" if anchor_for(link) in self.anchors else ""

    def add_excerpt(self, link: str, title: str, tabs: Iterable[Tab], zone: ZoneInfo) -> Excerpt | None:
        """Gives a link the rows that it stands for, unless it has none or lands somewhere already."""
        if not link or self(link) or not (table := _rows_behind(link, tabs, zone)):
            return None
        self.excerpts[link] = Excerpt(f"rows-{len(self.excerpts) + 1}", replace(table, title=title, note=""))
        return self.excerpts[link]


def _rows_behind(link: str, tabs: Iterable[Tab], zone: ZoneInfo) -> Table | None:
    """Returns the rows that a link filters its tab to, or else the rows of a table that lead where it does."""
    name, _, fragment = link.partition("#")
    for tab in tabs:
        for table in (block for block in tab.blocks if isinstance(block, Table) and len(block.rows)):
            formatted = FormattedTable(table, zone, safe_url)
            rows = formatted.select(table.where)[1]
            if tab.name == name:
                rows = formatted.having(rows, parse_qs(fragment, keep_blank_values=True))
            else:
                link_keys = [column.link for column in table.columns if column.link]
                rows = rows[(table.rows[link_keys] == link).any(axis=1).to_numpy()[rows]]
            if len(rows):
                return table.of(table.rows.iloc[rows])
    return None


@dataclass(eq=False)
class FilePresenter(Presenter):
    """Of a table that is too long, shows the rows that links lead to and the rows with trouble."""

    links: LinksInFile

    def table(self, table: Table) -> TableView:
        formatted = FormattedTable(table, self.zone, self.links)
        rows = formatted.select(table.where)[1]
        if table.name == SOURCES.name:
            return self._sources(table, rows)
        if len(rows) > self.most_rows and (trouble := formatted.trouble()[rows]).min() < trouble.max():
            note = f"{table.note} Rows with trouble come first.".strip()
            table = replace(table.of(table.rows.iloc[rows[np.argsort(-trouble, kind="stable")]]), note=note)
        return super().table(table)

    def _sources(self, table: Table, rows: Rows) -> TableView:
        """Sources comes last in the file, so every link to it is known by now."""
        linked = self.links.linked_files
        is_linked = table.rows["file"].isin(list(linked)).to_numpy()
        others = rows[~is_linked][: max(self.most_rows - len(linked), 0)]
        shown = table.of(table.rows.iloc[np.union1d(rows[is_linked], others)])
        view = Presenter(self.theme, self.zone, self.links, len(shown.rows)).table(shown)
        return replace(view, total=len(rows), anchors=[linked.get(file, "") for file in shown.rows["file"]])
