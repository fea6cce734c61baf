"""The corrections of one period and system: cards, tabs and findings."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from generator.periods import Period
from generator.records.corrections import Log
from generator.records.groups import Group
from generator.reports.corrections.figures import FIGURES, TOOK_BANDS, WAITING, Figures
from generator.reports.corrections.tables import BY_GROUP, BY_ITEM, CORRECTIONS
from generator.reports.frames import EVERY_SYSTEM, in_scope, number, of_system
from generator.reports.parts import Card, Chart, Finding, Headline, Series, Severity, Tab, filtered
from generator.reports.report import Report, Section
from generator.tones import Tone
from generator.wording import count, day_before, duration, excerpt, listing, local, plural, short_day


class CorrectionsSection(Section):
    def __init__(self, report: Report[Any], period: Period, system: str | None, figures: Figures) -> None:
        super().__init__(report, period, system)
        self._figures, self._scope = figures, system or EVERY_SYSTEM

    @cached_property
    def _groups(self) -> dict[str, Group]:
        return {key: group for key, group in self._figures.groups.items() if self.system in (None, group.system)}

    @cached_property
    def _logs(self) -> list[Log]:
        return [log for log in self._figures.logs if log.group in self._groups]

    @cached_property
    def summary(self) -> Mapping[str, Any]:
        totals = self._figures.totals.get(self._scope, {}) if self._logs else {}
        took = number(totals.get("took"))
        counts = {name: int(totals.get(name, 0)) for name in ("corrections", *FIGURES)}
        return {**counts, "took_median_s": None if took is None else took / 1000, "logs": len(self._logs)}

    @cached_property
    def days_with_data(self) -> int:
        return len({log.day for log in self._logs})

    @property
    def expects_data(self) -> bool:
        """A log is stored only on a day when the process runs, so a few days without one mean nothing."""
        is_on = any(group.corrections_mode in ("send", "approve") for group in self._groups.values())
        return super().expects_data and is_on and len(self.period.days) >= 7

    def newest(self) -> float | None:
        return max((log.updated or 0 for log in self._logs), default=0) or None

    def measures(self) -> Mapping[str, float | None]:
        if self.system and not self._logs and not any(group.corrections_mode for group in self._groups.values()):
            return {}
        return {
            "max_corrections_waiting": self.summary["waiting_for_approval"] if self._logs else None,
            "max_corrections_failed": self.summary["failed"] if self._logs else None,
        }

    def all_well(self) -> str:
        return "no correction is waiting"

    def cards(self) -> list[Card]:
        figures = self.summary
        waiting, failed, took = figures["waiting_for_approval"], figures["failed"], figures["took_median_s"]
        return [
            Card(
                "Corrections",
                count(figures["corrections"]),
                "The corrections in the period's logs. One that is carried from log to log counts once.",
                f"in {plural(figures['logs'], 'log')}",
                link=CORRECTIONS.name,
            ),
            Card(
                "Waiting for approval",
                count(waiting),
                "Corrections that a person has yet to approve or ignore.",
                "need a person",
                Tone.WARN if waiting else Tone.PLAIN,
                filtered(CORRECTIONS.name, status=WAITING),
                Headline("Corrections waiting", waiting, better=-1),
            ),
            Card(
                "Sent",
                count(figures["sent"]),
                "Corrections that were sent again, with the median time from arrival to sending.",
                "" if took is None else f"usually in {duration(took * 1000)}",
                link=filtered(CORRECTIONS.name, status="sent"),
            ),
            Card(
                "To send",
                count(figures["to_send"]),
                "Corrections that the next run sends, approved ones included.",
                "at the next run",
                link=filtered(CORRECTIONS.name, status=["to send", "approved, to send"]),
            ),
            Card(
                "Failed",
                count(failed),
                "Corrections that could not be sent, and were not sent later in the period.",
                "could not be sent",
                Tone.BAD if failed else Tone.PLAIN,
                filtered(CORRECTIONS.name, status="failed"),
            ),
            Card(
                "Ignored or too old",
                count(figures["ignored"] + figures["too_old"]),
                "Corrections left unsent on purpose, or for an ondate further back than the group looks.",
                f"{count(figures['ignored'])} ignored, {count(figures['too_old'])} too old",
                link=filtered(CORRECTIONS.name, status=["ignored", "too old"]),
            ),
            Card(
                "Skipped",
                count(figures["skipped"]),
                "Corrections that the run passed over. With these, the cards add up to the total.",
                "passed over",
                link=filtered(CORRECTIONS.name, status="skipped"),
            ),
        ]

    def tabs(self) -> list[Tab]:
        figures, own = self._figures, of_system(self.system)
        bands = figures.took_bands.get(self._scope, ())
        series = [Series("Corrections sent", Tone.ACCENT, bands)] if any(bands) else []
        chart = Chart("How long sending took", list(TOOK_BANDS), list(TOOK_BANDS), series)
        return [
            Tab(self.name, "By group", [BY_GROUP.of(figures.by_group, own), chart]),
            Tab(CORRECTIONS.name, "Corrections", [CORRECTIONS.of(figures.listed, own)]),
            Tab(BY_ITEM.name, "By data item", [BY_ITEM.of(figures.by_item, in_scope(self.system))]),
        ]

    def findings(self) -> Iterator[Finding]:
        for (system, status), rows in self._figures.open_by_system.items() if self._logs else ():
            if self.system not in (None, system):
                continue
            if status == WAITING:
                kind, state = "corrections-waiting", f"{'is' if len(rows) == 1 else 'are'} waiting for approval"
                detail = self._most_corrected(rows)
            else:
                kind, state = "corrections-failed", "could not be sent"
                detail = (
                    f"{excerpt(rows[0].id, 60)} for {short_day(rows[0].ondate)}: {excerpt(rows[0].message) or 'failed'}"
                )
            received = number(rows[0].received)
            since = local(received, self.report.settings.zone).toordinal() if received else rows[0].day
            oldest = "since" if len(rows) == 1 else "the oldest since"
            age = f"{oldest} {day_before(since, self.period.days[-1])}"
            headline = f"{plural(len(rows), 'correction')} for {system} {state}, {age}"
            link = filtered(CORRECTIONS.name, status=status, system=system)
            yield Finding(kind, Severity.NEEDS_ACTION, headline, link, [detail], len(rows), system)

    @staticmethod
    def _most_corrected(rows: Sequence[Any]) -> str:
        items = Counter(item for item, _ in dict.fromkeys((row.id, row.ondate) for row in rows)).most_common()
        return listing([f"{excerpt(item, 60)} for {plural(times, 'ondate')}" for item, times in items]) + "."
