"""The corrections of one period and system: cards, tabs and findings."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from generator.periods import Period
from generator.reading.problems import Problem
from generator.records.corrections import FAILED, WAITING, Log
from generator.records.groups import Group
from generator.reports.corrections.changes import HISTORY_FIGURES
from generator.reports.corrections.daily import daily_figures
from generator.reports.corrections.figures import FIGURES, TOOK_BANDS, Figures
from generator.reports.corrections.findings import findings_of
from generator.reports.corrections.still_open import OpenCorrection
from generator.reports.corrections.tables import (
    BY_GROUP,
    BY_ITEM,
    CHANGES,
    CORRECTIONS,
    EVER_FAILED,
    FAILED_AND_SENT_AGAIN,
    SENT_AGAIN,
    STILL_OPEN,
)
from generator.reports.daily import Daily, RowDays, Total
from generator.reports.finding import Finding
from generator.reports.frames import EVERY_SYSTEM, in_scope, number, of_system
from generator.reports.links import filtered
from generator.reports.parts import Card, Chart, Headline, Series, Tab
from generator.reports.report import Report, Section
from generator.tones import Tone
from generator.wording import count, duration, plural


class CorrectionsSection(Section):
    def __init__(self, report: Report[Any], period: Period, system: str | None, figures: Figures) -> None:
        super().__init__(report, period, system)
        self._figures, self._scope = figures, system or EVERY_SYSTEM

    @cached_property
    def _groups(self) -> dict[str, Group]:
        return {key: group for key, group in self._figures.groups.items() if self.system in (None, group.system)}

    @cached_property
    def _logs(self) -> list[Log]:
        return [log for log, group in self._figures.logs.values() if self.system in (None, group.system)]

    @cached_property
    def _left_open(self) -> list[OpenCorrection]:
        return [each for each in self._figures.left_open if self.system in (None, each.system)]

    def _from_before(self, status: str) -> int:
        """Counts the corrections that an earlier log left in this status, and that no log of the period lists."""
        return sum(each.status == status and each.day < self.period.days.start for each in self._left_open)

    @cached_property
    def summary(self) -> Mapping[str, Any]:
        totals = self._figures.totals.get(self._scope, {}) if self._logs else {}
        took = number(totals.get("took"))
        counts = {name: int(totals.get(name, 0)) for name in ("corrections", *FIGURES, *HISTORY_FIGURES)}
        counts |= {"waiting_from_before": self._from_before(WAITING), "failed_from_before": self._from_before(FAILED)}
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
        is_on = any(group.corrections_mode for group in self._groups.values())
        if self.system and not (self._logs or self._left_open or is_on):
            return {}
        waiting = self.summary["waiting_for_approval"] + self.summary["waiting_from_before"]
        failed = self.summary["failed"] + self.summary["failed_from_before"]
        return {
            "max_corrections_waiting": waiting if self._logs or waiting else None,
            "max_corrections_failed": failed if self._logs or failed else None,
        }

    def draws_on(self, problem: Problem) -> bool:
        """Says yes, since any unreadable log, however old, may be the last to list a correction that is still open."""
        return True

    def all_well(self) -> str:
        return "no correction is waiting"

    @cached_property
    def daily(self) -> Daily:
        return daily_figures(self._figures)

    def cards(self) -> list[Card]:
        figures = self.summary
        waiting, failed, took = figures["waiting_for_approval"], figures["failed"], figures["took_median_s"]
        logs = f"in {plural(figures['logs'], 'log')}"
        return [
            Card(
                "Corrections",
                count(figures["corrections"]),
                "The corrections in the period's logs. One that is carried from log to log counts once.",
                f"{logs}; {count(figures['other'])} with an unknown status" if figures["other"] else logs,
                link=CORRECTIONS.name,
                total=Total("corrections", note="in {logs:log}[; {other} with an unknown status]"),
            ),
            Card(
                "Waiting for approval",
                count(waiting),
                "Corrections that a person has yet to approve or ignore.",
                _or_from_before("need a person", figures["waiting_from_before"]),
                Tone.WARN if waiting or figures["waiting_from_before"] else Tone.PLAIN,
                filtered(CORRECTIONS.name, status=WAITING),
                Headline("Corrections waiting", waiting + figures["waiting_from_before"], better=-1),
                _with_from_before("waiting_for_approval", "waiting_from_before", "need a person", Tone.WARN),
            ),
            Card(
                "Sent",
                count(figures["sent"]),
                "Corrections that were sent again, with the median time from arrival to sending.",
                "" if took is None else f"usually in {duration(took * 1000)}",
                link=filtered(CORRECTIONS.name, status="sent"),
                total=Total("sent"),
            ),
            Card(
                "To send",
                count(figures["to_send"]),
                "Corrections that the next run sends, approved ones included.",
                "at the next run",
                link=filtered(CORRECTIONS.name, status=["to send", "approved, to send"]),
                total=Total("to_send", note="at the next run"),
            ),
            Card(
                "Failed",
                count(failed),
                "Corrections that could not be sent, and were not sent later in the period.",
                _or_from_before("could not be sent", figures["failed_from_before"]),
                Tone.BAD if failed or figures["failed_from_before"] else Tone.PLAIN,
                filtered(CORRECTIONS.name, status="failed"),
                total=_with_from_before("failed", "failed_from_before", "could not be sent", Tone.BAD),
            ),
            Card(
                "Ignored or too old",
                count(figures["ignored"] + figures["too_old"]),
                "Corrections left unsent on purpose, or for an ondate further back than the group looks.",
                f"{count(figures['ignored'])} ignored, {count(figures['too_old'])} too old",
                link=filtered(CORRECTIONS.name, status=["ignored", "too old"]),
                total=Total("unsent", note="{ignored} ignored, {too_old} too old"),
            ),
            Card(
                "Skipped",
                count(figures["skipped"]),
                "Corrections that the run passed over. With these, the statuses add up to the total.",
                "passed over",
                link=filtered(CORRECTIONS.name, status="skipped"),
                total=Total("skipped", note="passed over"),
            ),
            *self._history_cards(),
        ]

    def _history_cards(self) -> list[Card]:
        return [
            Card(
                "Ever failed",
                count(self.summary["failed_at_least_once"]),
                "Corrections of the period that any log up to its end lists as failed, whatever became of them.",
                "at least once",
                link=filtered(CORRECTIONS.name, trouble=[EVER_FAILED, FAILED_AND_SENT_AGAIN]),
                total=Total("failed_at_least_once", note="at least once"),
            ),
            Card(
                "Sent repeatedly",
                count(self.summary["sent_more_than_once"]),
                "Corrections of the period that had gone out twice or more by its end, as when a value changed again.",
                "more than once",
                link=filtered(CORRECTIONS.name, trouble=[SENT_AGAIN, FAILED_AND_SENT_AGAIN]),
                total=Total("sent_more_than_once", note="more than once"),
            ),
        ]

    def tabs(self) -> list[Tab]:
        figures, own = self._figures, of_system(self.system)
        bands = figures.took_bands.get(self._scope, ())
        series = [Series("Corrections sent", Tone.ACCENT, bands, "sent")] if any(bands) else []
        chart = Chart("How long sending took", list(TOOK_BANDS), list(TOOK_BANDS), series, by="band")
        days = RowDays(replaced="replaced", states=figures.listed_states)
        return [
            Tab(self.name, "By group", [BY_GROUP.of(figures.by_group, own), chart]),
            Tab(CORRECTIONS.name, "Corrections", [replace(CORRECTIONS, days=days).of(figures.listed, own)]),
            Tab(STILL_OPEN.name, "Still open", [STILL_OPEN.of(figures.still_open, own)]),
            Tab(CHANGES.name, "History", [CHANGES.of(figures.changes, own)]),
            Tab(BY_ITEM.name, "By data item", [BY_ITEM.of(figures.by_item, in_scope(self.system))]),
        ]

    def findings(self) -> Iterator[Finding]:
        return findings_of(self._left_open, self.period.days, self.report.settings.zone)

    def ended_matters(self) -> Iterable[str]:
        return self._figures.settled()

    def abandoned_matters(self) -> Mapping[str, str]:
        return {matter: why for matter, why in self._figures.settled().items() if why}


def _with_from_before(column: str, from_before: str, note: str, tone: Tone) -> Total:
    return Total(
        column, note=f"[and {{{from_before}}} from before this period|{note}]", tones={column: tone, from_before: tone}
    )


def _or_from_before(note: str, from_before: int) -> str:
    return f"and {count(from_before)} from before this period" if from_before else note
