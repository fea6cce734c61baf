"""What needs attention in one feed's history, in plain sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from generator.periods import Day
from generator.records.items import WAITING, DailyReport
from generator.reports.deliveries.cells import cutoff_text
from generator.reports.deliveries.figures import day_link
from generator.reports.deliveries.history import History
from generator.reports.parts import Finding, Severity
from generator.wording import day_before, excerpt, full_day, listing, named_day, plural, short_day

ITEMS_NAMED = 3


def feed_findings(history: History) -> Iterator[Finding]:
    for find in (_silent, _missing_days, _short_now, _short_before, _missed_cutoffs):
        if finding := find(history):
            yield replace(finding, system=history.feed.system)


def _date(history: History, day: Day) -> str:
    return day_before(day, history.days[-1])


def _days(history: History, days: Sequence[Day]) -> str:
    if len(days) <= 2 and history.days[-1] - days[0] <= 300:
        return listing([named_day(day) for day in days])
    return f"{len(days)} days, most recently {_date(history, days[-1])}" if days[1:] else full_day(days[0])


def _silent(history: History) -> Finding | None:
    if not (days := history.silence):
        return None
    if history.reports:
        headline = f"{history.label} has stored no report since {_date(history, max(history.reports))}"
        detail = f"It normally reports on {_days(history, days)}." if len(days) <= 2 else ""
        detail = detail or f"That is {len(days)} days on which it normally reports."
    else:
        headline = f"{history.label} has stored no report in this period"
        detail = f"groups.json lists it, but there is none since at least {full_day(history.window.start)}."
    link = day_link(days[-1], history.label) if days[-1] in history.days else "deliveries"
    return Finding("silent-feed", Severity.ONGOING, headline, link, [detail], 10_000 + len(days))


def _missing_days(history: History) -> Finding | None:
    silence = set(history.silence)
    if not (days := [day for day in history.missing if day in history.days and day not in silence]):
        return None
    headline = f"{history.label} stored no report on {_days(history, days)}"
    detail = f"It normally reports on {'that weekday' if len(days) == 1 else 'those weekdays'}, and has reported since."
    return Finding(
        "missing-report", Severity.PAST, headline, day_link(days[-1], history.label), [detail], 3 * len(days)
    )


def _short_now(history: History) -> Finding | None:
    if not (run := history.streak):
        return None
    latest, link = run[-1], day_link(run[-1].day, history.label)
    at_least = "at least " if run[0] is history.judged[0] and run[0].day < history.window.start + 7 else ""
    since = f"since {at_least}{_date(history, run[0].day)}"
    if all(report.counts.waiting == report.counts.short for report in run):
        waiting = sum(report.counts.waiting for report in run)
        headline = f"{history.label} confirms late: items have been waiting every report day {since}"
        if len(run) == 1:
            headline = f"{history.label} has not confirmed everything for {named_day(latest.day)}"
        names = listing([excerpt(item.name, 60) for item in latest.unsent])
        detail = f"{plural(latest.counts.waiting, 'item')} for {_date(history, latest.day)}: {names}."
        return Finding("confirms-late", Severity.WATCH, headline, link, [detail], waiting)
    details = _items(latest)
    if missed := sum(report.missed_cutoff for report in run):
        details.append(
            f"It missed its cutoff on {missed} of those {len(run)} days." if run[1:] else "It missed its cutoff."
        )
    if run[1:]:
        headline = f"{history.label} has been short every report day {since}"
    else:
        headline = f"{history.label} was short on its latest report day, {named_day(latest.day)}"
    return Finding("short-feed", Severity.ONGOING, headline, link, details, 100 * len(run) + latest.counts.short / 100)


def _before_streak(history: History) -> list[DailyReport]:
    end = history.streak[0].day if history.streak else history.days.stop
    return [report for report in history.in_period if report.day < end]


def _short_before(history: History) -> Finding | None:
    judged = {report.day for report in history.judged}
    if not (short := [report for report in _before_streak(history) if report.counts.short and report.day in judged]):
        return None
    headline = f"{history.label} was short on {_days(history, [report.day for report in short])}"
    link = day_link(short[-1].day, history.label)
    return Finding("short-days", Severity.PAST, headline, link, _items(short[-1], most=2), len(short))


def _missed_cutoffs(history: History) -> Finding | None:
    told = {report.day for report in history.streak if report.counts.waiting < report.counts.short}
    missed = [r for r in history.in_period if r.missed_cutoff and r.day not in told and r.day not in history.holidays]
    if not missed:
        return None
    headline = f"{history.label} missed its cutoff on {_days(history, [report.day for report in missed])}"
    detail = f"{named_day(missed[-1].day)}: {cutoff_text(missed[-1], history.zone)}."
    return Finding(
        "missed-cutoff", Severity.PAST, headline, day_link(missed[-1].day, history.label), [detail], len(missed)
    )


def _items(report: DailyReport, most: int = ITEMS_NAMED) -> list[str]:
    items = sorted(report.unsent, key=lambda item: item.status == WAITING.text)
    lines = [
        f"{excerpt(item.name, 60)} ({excerpt(item.status, 30)})"
        + (f": {excerpt(item.message)}" if item.message else "")
        for item in items[:most]
    ]
    return lines + [f"And {plural(len(items) - most, 'more item')} on {short_day(report.day)}."] * (len(items) > most)
