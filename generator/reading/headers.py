"""Finding our columns in a table's header row."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from generator.reading.problems import Unreadable
from generator.wording import excerpt, listing


@lru_cache(maxsize=1024)
def plain_name(text: str) -> str:
    """Returns a header or status without its case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", text).casefold()


@dataclass(frozen=True)
class Layout:
    """The columns that a reader looks for in a table."""

    required: tuple[str, ...]
    """The first of them that the file has is seldom blank, except in an empty row."""
    optional: tuple[str, ...] = ()
    dates: tuple[str, ...] = ()
    """The columns that can settle the order of day and month."""
    spellings: Mapping[str, str | Sequence[str]] = field(default_factory=dict)
    """Headers to look for before our own names. Several are joined by a space."""
    values: Mapping[str, str] = field(default_factory=dict)
    """What to take for a column that the file lacks."""
    has_parts: bool = False
    """Whether a repeated header starts a new batch, so that files that were joined can be told apart."""
    hints: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Columns that only help to read others, each with the headers that it may have, the likeliest first."""

    def spelt(self, name: str) -> Sequence[str]:
        spelling = self.spellings.get(name, ())
        return [spelling] if isinstance(spelling, str) else spelling


class Header:
    def __init__(self, cells: Sequence[str], layout: Layout) -> None:
        self.cells, self._layout = cells, layout
        self.is_padded = any(cell != cell.strip() for cell in cells)
        self._plain = [plain_name(cell) or cell for cell in cells]
        self.places = self._find_places()
        """Where each of our columns is, if the file has it."""
        self.names = {name: " ".join(cells[at].strip() for at in own) for name, own in self.places.items()}
        self.missing = [name for name in layout.required if name not in self.places and name not in layout.values]
        if not self.places:  # Values alone must not make a title row pass for the header.
            self.missing = list(layout.required)
        taken = {at for own in self.places.values() for at in own}
        free = {self._plain[at]: at for at in range(len(cells)) if at not in taken}
        found = {name: [free[each] for each in headers if each in free] for name, headers in layout.hints.items()}
        self._hints = {name: own[0] for name, own in found.items() if own}
        self.hint_names = {name: cells[at].strip() for name, at in self._hints.items()}
        self.used = [cells[at] for at in sorted(taken.union(self._hints.values()))]
        self.others = [cell for at, cell in enumerate(cells) if at not in taken]

    def table_of(self, columns: Mapping[str, pa.Array]) -> pa.Table:
        """Lays out the columns that are used as the file has them, with blanks for the others."""
        blank = pa.repeat("", len(next(iter(columns.values()))))
        return pa.table({str(at): columns.get(cell, blank) for at, cell in enumerate(self.cells)})

    def select(self, table: pa.Table) -> tuple[pa.Table, pa.Array | None, list[int]]:
        """Returns our columns, without empty rows and repeated headers.

        With them come the numbers of the rows that were kept, unless all were, and of those that follow a header.
        """
        if twice := next((name for name, own in self.places.items() if self._plain.count(self._plain[own[0]]) > 1), ""):
            raise Unreadable(f"Two columns are named {twice!r}. Remove or rename one.")
        if self.is_padded:
            table = pa.table([pc.utf8_trim_whitespace(column) for column in table.columns], table.column_names)
        kept, repeats = self._data_rows(table)
        table = table if kept is None else table.take(kept)
        blank = pa.repeat("", len(table))
        ours = {name: self._column(table, name, blank) for name in self._layout.required + self._layout.optional}
        hints = {name: table[self._hints[name]] if name in self._hints else blank for name in self._layout.hints}
        return pa.table(ours | hints), kept, repeats

    def _find_places(self) -> dict[str, list[int]]:
        names, mapped = self._layout.required + self._layout.optional, {}
        for name in self._layout.spellings:
            spelt = [plain_name(each) or each for each in self._layout.spelt(name)]
            if all(each in self._plain for each in spelt):
                mapped[name] = [self._plain.index(each) for each in spelt]
        taken = {self._plain[at] for own in mapped.values() for at in own}
        free = set(self._plain) - taken
        places = {name: [self._plain.index(plain_name(name))] for name in names if plain_name(name) in free} | mapped
        return {name: places[name] for name in names if name in places}

    def _column(self, table: pa.Table, name: str, blank: pa.Array) -> pa.Array | pa.ChunkedArray:
        if name not in self.places:
            return pa.repeat(self._layout.values[name], len(table)) if name in self._layout.values else blank
        first, *others = (table[at] for at in self.places[name])
        return pc.binary_join_element_wise(first, *others, " ") if others else first

    def _data_rows(self, table: pa.Table) -> tuple[pa.Array | None, list[int]]:
        key = next(iter(self.places.values()))[0]
        is_ruled = len(table) and table[key][0].as_py().startswith("--")
        if not is_ruled and not pc.any(pc.is_in(table[key], pa.array(["", self.cells[key].strip()]))).as_py():
            return None, []
        text = pc.utf8_trim(pc.binary_join_element_wise(*table.columns, ""), " \t").combine_chunks()
        is_header = pc.equal(text, "".join(cell.strip() for cell in self.cells))
        # sqlcmd and SQL*Plus rule a line of dashes under the header.
        kept = pc.indices_nonzero(pc.and_not(pc.not_equal(pc.utf8_trim(text, "- "), ""), is_header))
        return kept, np.unique(kept.to_numpy().searchsorted(pc.indices_nonzero(is_header).to_numpy())).tolist()


class NoHeader(Unreadable):
    """No row names all the required columns."""

    def __init__(self, candidates: Iterable[Header], layout: Layout) -> None:
        best = max(candidates, key=_likeness, default=Header([], layout))
        self.cells, self.missing = best.cells, best.missing
        spelt = [" and ".join(layout.spelt(name)) or name for name in best.missing]
        self.lack = f"No header row has the column{'s' if len(spelt) > 1 else ''} {listing(spelt, 9)}."
        if best.places or len(best.cells) > 1:
            self.lack += f" The nearest has: {excerpt(', '.join(best.cells), 300)}."
        super().__init__(f"{self.lack} Name the columns in a header row, or list the file under `ignore` in site.toml.")


def _likeness(header: Header) -> tuple[int, int]:
    """Scores how much a row looks like a header.

    A header has more cells that start with a letter than a title or, as a rule, a row of data.
    """
    return len(header.places), sum(cell.strip(" _")[:1].isalpha() for cell in header.cells)
