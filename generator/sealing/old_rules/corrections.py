"""Corrections as release 0.1.0 counted them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from statistics import median

from generator.periods import Day
from generator.records.corrections import STATUSES, Entry, Log
from generator.records.groups import UNKNOWN_SYSTEM
from generator.reports.report import with_look_back
from generator.sealing.figures import Figure
from generator.sealing.old_rules.evidence import Evidence, OldFigure

_REASON = (
    "a correction now counts by its latest change, for its own system, and never takes a negative time; "
    "0.1.0 took the last row that it could read"
)


@dataclass(frozen=True)
class OldCorrections:
    evidence: Evidence

    def old_figures(self) -> Iterator[OldFigure]:
        return (OldFigure(f"corrections.{name}", value, _REASON) for name, value in self.summary(None).items())

    def summary(self, system: str | None) -> dict[str, Figure]:
        logs = [log for log in self._logs if not system or self._system_of(log).casefold() == system.casefold()]
        entries = {(log.group, entry.id, entry.ondate): entry for log in logs for entry in log.entries}.values()
        figures = [STATUSES[entry.status][0] for entry in entries]
        took = [each.sent - each.received for each in entries if each.status == "sent" and each.sent and each.received]
        return {
            "corrections": len(entries),
            **{figure: figures.count(figure) for figure, _ in STATUSES.values()},
            "took_median_s": median(took) / 1000 if took else None,
            "logs": len(logs),
        }

    def _system_of(self, log: Log) -> str:
        directory, days = self.evidence.book.context.directory, with_look_back(self.evidence.period)
        groups = directory.candidates("", log.group, is_table=False, days=days)
        return max((group.system for group in groups), default=UNKNOWN_SYSTEM)

    @cached_property
    def _logs(self) -> list[Log]:
        """The one copy of each log of the period that counted, in order of day."""
        evidence = self.evidence
        copies = [
            log for file in evidence.files("corrections") for log in file.records if log.day in evidence.period.days
        ]
        chosen: dict[tuple[Day, str], Log] = {}
        for log in sorted(copies, key=lambda log: (-(log.updated or 0), evidence.lost_to_a_copy(log.file))):
            entries = self._entries(log)
            if (first := chosen.get((log.day, log.group))) and first.file == log.file and log.is_table:
                chosen[log.day, log.group] = first._replace(entries=sorted([*first.entries, *entries], key=_place))
            elif not first and (entries or not log.is_table):
                chosen[log.day, log.group] = log._replace(entries=entries)
        return [chosen[key] for key in sorted(chosen)]

    def _entries(self, log: Log) -> list[Entry]:
        rejected = self.evidence.rejected_lines(log.file) if log.is_table else set()
        return sorted(
            (each for each in log.entries if each.status in STATUSES and each.line not in rejected), key=_place
        )


def _place(entry: Entry) -> tuple[int, int]:
    return entry.updated or 0, entry.line
