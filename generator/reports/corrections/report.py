"""The corrections report: one log for each group and day."""

import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

import pandas as pd

from generator.errors import UsageError, suggest
from generator.periods import Day, Period
from generator.reading.problems import Problem
from generator.reading.reader import ReadFile
from generator.records.corrections import STATUSES, Entry, Log
from generator.records.groups import GROUPS_FILE, UNKNOWN_SYSTEM, Group, spelling_order
from generator.reports.corrections import CorrectionsSettings
from generator.reports.corrections.figures import Figures, all_entries
from generator.reports.corrections.findings import settled
from generator.reports.corrections.merging import merge_logs
from generator.reports.corrections.section import CorrectionsSection
from generator.reports.corrections.still_open import Listing, Listings, OpenCorrection, open_items
from generator.reports.corrections.tables import CORRECTIONS, TABLES
from generator.reports.findable import Findable, Line
from generator.reports.frames import during, number
from generator.reports.links import filtered
from generator.reports.report import Context, Report, state_text, with_look_back
from generator.settings import SETTINGS_FILE
from generator.subjects.timeline import HISTORY_DAYS, history_of
from generator.tones import Tone
from generator.wording import excerpt, full_day, iso_day, listing, plural


class _PackedLog(NamedTuple):
    """A log whose entries wait as bytes. As objects among all else that is read, their memory could not be returned."""

    heading: Log
    entries: bytes

    def unpacked(self) -> Log:
        return self.heading._replace(entries=pickle.loads(self.entries))


class Corrections(Report[_PackedLog]):
    folder = "corrections"
    title = "Corrections"
    noun = "corrections logs"
    how_to_fill = "Save them as JSON or a table in the content folder's corrections/, or run tallybook pull."
    has_systems = True
    tables = TABLES
    fact_type = Listing
    about = (
        "When a value changes after it was sent, a group with corrections on sends the data again for each ondate that "
        "used it, at once or after approval. A correction is one group, data item and ondate.",
        "The period is the days on which corrections were checked. An open correction is carried from log to log; it "
        "is shown once, as the latest log in the period has it. Approving and sending happen on the platform.",
        f"One that waits or has failed stays open until a later log says otherwise, for up to {HISTORY_DAYS} days. "
        "Findings and targets count those too, while the cards count only the corrections that the period's logs list. "
        "The history of those goes back as far.",
    )

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._figures: Callable[[Period], Figures] = cache(self._work_out)
        for theirs, ours in self.settings.corrections.statuses.items():
            if ours not in STATUSES:
                place = f"{context.request.content / SETTINGS_FILE}: corrections.statuses.{theirs}"
                raise UsageError(f"{place} cannot be {ours!r}. {suggest(ours, STATUSES)}")

    def keep(self, records: Iterable[Log]) -> Iterator[_PackedLog]:
        wanted = (log for log in records if log.day in self.wanted_days)
        return (_PackedLog(log._replace(entries=()), pickle.dumps(log.entries)) for log in wanted)

    def combine(self, files: Sequence[ReadFile[_PackedLog]]) -> Iterable[Problem]:
        directory = self.context.directory
        logs = (log.unpacked() for file in files for log in file.records)
        stored = [log._replace(system=self.settings.system_named(log.system)) for log in logs]
        for system in sorted({log.system for log in stored} - {""}, key=spelling_order):
            directory.system_named(system)
        stored = [log._replace(system=directory.system_named(log.system)) if log.system else log for log in stored]
        merged, problems = merge_logs(stored, directory.system_of)
        self._entries = all_entries(merged)
        self._logs = [log._replace(entries=()) for log, _ in merged]  # The frame holds them in far less memory.
        self._listings = [
            _listing(log, entry, counts=counts)
            for log, replaced in merged
            for entries, counts in ((replaced, False), (log.entries, True))
            for entry in entries
        ]
        return [
            *problems,
            *(each for period in self.context.request.periods for each in self._unplaced(stored, period)),
        ]

    def daily_facts(self) -> Iterable[Listing]:
        return self._listings

    def take_facts(self, facts: Sequence[Listing]) -> None:
        self._history, self._listings = Listings(facts), []

    def facts_to_carry(self, facts: Sequence[Listing]) -> Sequence[Listing]:
        """Returns the listings that a finding or a history rests on: those of open corrections, and of those that a
        later log lists.
        """
        wanted = open_items(facts) | _items_in(self._entries)
        return [each for each in facts if (each.id, each.ondate) in wanted]

    def sections(self, period: Period, system: str | None) -> list[CorrectionsSection]:
        return [CorrectionsSection(self, period, system, self._figures(period))]

    def findables(self) -> Iterator[Findable]:
        """Yields each data item with its corrections, each as the latest period that has it shows it."""
        by_item: dict[str, list[tuple[Any, ...]]] = {}
        for period in sorted(self.context.request.periods, key=lambda period: (period.last, len(period.days))):
            rows = self._figures(period).corrections[["id", "ondate", "status", "system", "group", "day"]]
            # As categories, equal values share one object.
            for item, *row in zip(*(rows[key].astype("category").tolist() for key in rows), strict=True):
                by_item.setdefault(item, []).append((period.name, *row))
        for item, own in by_item.items():
            lines: dict[tuple[Day, str], Line] = {}
            for name, ondate, status, system, group, day in own:
                text = f"For {full_day(ondate)}, in the log of {full_day(day)} · {system} · {group}"
                link = filtered(f"/{name}/{CORRECTIONS.name}.html", id=item, ondate=iso_day(ondate))
                tone = STATUSES[status][1] if status in STATUSES else Tone.PLAIN
                lines[ondate, f"{system} {group}"] = Line(status, tone, text, link)
            latest_first = [lines[key] for key in sorted(lines, reverse=True)]
            yield Findable("corrections", item, plural(len(lines), "correction"), lines=latest_first)

    def record_states(self, period: Period) -> Iterator[tuple[str, str]]:
        rows = self._figures(period).corrections[["system", "group_id", "id", "ondate", "status", "sent_at", "message"]]
        for system, group, item, ondate, status, sent, message in rows.itertuples(index=False):
            state = state_text(status, number(sent), message, self.settings.zone)
            yield f"correction {item} of {system} · {group}, {iso_day(ondate)}", state

    def _unplaced(self, logs: Sequence[Log], period: Period) -> Iterator[Problem]:
        """Reports the logs of a group that two systems have, which are in neither's figures."""
        days: dict[tuple[str, str, bool], list[Day]] = {}
        for log in logs:
            if log.day in period.days and not log.system:
                days.setdefault((log.file, log.group, log.is_table), []).append(log.day)
        candidates = cache(partial(self.context.directory.candidates, "", days=with_look_back(period)))
        for (file, group, is_table), own in days.items():
            if len(groups := candidates(group, is_table)) > 1:
                systems = listing([excerpt(each.system, 40) for each in groups])
                remedy = "Add a `system` column" if is_table else f"Add the group to {GROUPS_FILE}"
                reason = (
                    f"{systems} each have a group {excerpt(group, 40)!r}, so its corrections count under "
                    f"{UNKNOWN_SYSTEM}. {remedy}."
                )
                yield Problem(file, reason, days=range(min(own), max(own) + 1), is_doubt=True)

    def _work_out(self, period: Period) -> Figures:
        directory, includes = self.context.directory, self.context.includes

        @cache
        def group_of(system: str, group: str, is_table: bool) -> Group:
            """Finds a listing's group. A listing from the cache or from a seal may have a system's old name."""
            return directory.group(self.settings.system_named(system), group, is_table, with_look_back(period))

        logs = {
            place: (log, group)
            for place, log in enumerate(self._logs)
            if log.day in period.days and includes((group := group_of(log.system, log.group, log.is_table)).system)
        }
        declared = [group for group in directory.groups.values() if includes(group.system)]

        first_day = history_of(period.days[-1]).start

        def open_on(day: Day) -> list[OpenCorrection]:
            days = range(first_day, day + 1)
            return [each for each in self._history.still_open(days, group_of) if includes(each.system)]

        return Figures(
            days=period.days,
            entries=self._entries,
            logs=logs,
            earlier=during(self._history.rows, range(first_day, period.days.start)),
            group_of=group_of,
            first_sourced=self.wanted_days.start,
            declared=declared,
            left_open=open_on(period.days[-1]),
            open_before=partial(open_on, period.days[0] - 1),
            approve_url=self.settings.table(CorrectionsSettings).approve_url,
            settled=lambda: settled(self._history.ever_open(), group_of),
        )


def _listing(log: Log, entry: Entry, *, counts: bool) -> Listing:
    state = (entry.status, entry.received, entry.message, entry.change, entry.changes, entry.sent)
    return Listing(log.day, log.system, log.group, log.is_table, entry.id, entry.ondate, *state, entry.file, counts)


def _items_in(entries: pd.DataFrame) -> set[tuple[str, Day]]:
    return set(zip(entries["id"].tolist(), entries["ondate"].tolist(), strict=True))


REPORT = Corrections
