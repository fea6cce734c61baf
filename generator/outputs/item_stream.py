"""The output of `items`: CSV, written a few days at a time."""

from collections.abc import Iterable, Iterator
from itertools import islice

import pandas as pd

from generator.errors import UsageError, suggest
from generator.masking import mask
from generator.rendering.links import PublishedLinks
from generator.rendering.tables import FormattedTable
from generator.reports.deliveries.items import ITEMS, drawn, item_batches, item_rows
from generator.reports.deliveries.report import Deliveries
from generator.request import Request
from generator.service.content import read_book
from generator.wording import count, plural, span_of

SIGNATURE = ",".join(column.label for column in ITEMS.columns).encode()


class ItemStream:
    def __init__(self, request: Request, item: str | None, sample: tuple[int, str] | None) -> None:
        """Reads the deliveries, and refuses an unknown item before any row is asked for.

        `sample` is a size and a seed.
        """
        self.book = read_book(request, [Deliveries])
        if not self.book.reports or not isinstance(deliveries := self.book.reports[0], Deliveries):
            raise UsageError(f"{request.content} has no folder deliveries/. {Deliveries.how_to_fill}")
        self._days = request.periods[0].days
        self._reports = deliveries.reports_on(self._days)
        self._item, self._sample, self._population = item, sample, 0
        if item is not None:
            self._require_known(item)

    def csv(self) -> Iterator[bytes | memoryview]:
        yield from self._lines(item_rows(()))
        batches = self._counted(item_batches(self._reports, self._item))
        for rows in [drawn(batches, *self._sample)] if self._sample else batches:
            yield from islice(self._lines(rows), 1, None)

    def remarks(self) -> Iterator[str]:
        """Yields how many rows were written, and what was due and is in none of them."""
        rows = f"{plural(self._population, 'item')}, {span_of(self._days)}."
        yield f"A sample of {count(min(self._sample[0], self._population))} from {rows}" if self._sample else rows
        (section,) = self.book.sections(self.book.opening_period, self.book.system)
        if section.absence:
            yield mask(section.absence)
        if unreported := section.summary["unreported"]:
            yield f"The period also has {plural(unreported, 'item')} that fell due and never came. Those have no row."

    def _counted(self, batches: Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
        for rows in batches:
            self._population += len(rows)
            yield rows

    def _lines(self, rows: pd.DataFrame) -> Iterator[bytes | memoryview]:
        """Yields the header first."""
        formatted = FormattedTable(ITEMS.of(rows), self.book.settings.zone, PublishedLinks("", None))
        return formatted.csv(formatted.select(None)[1])

    def _require_known(self, item: str) -> None:
        rosters = {report.packed.roster: report.packed for report in self._reports}
        known = {text for packed in rosters.values() for _, *texts in packed.names() for text in texts}
        if item.lower() not in map(str.lower, known):
            hint = suggest(item, map(mask, known))
            hint = hint if hint.endswith("?") else "Give its id or its name in full."
            raise UsageError(f"No report of {span_of(self._days)} has an item {item!r}. {hint}")
