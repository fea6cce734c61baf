"""What the corrections that are still open come to, in sentences."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from zoneinfo import ZoneInfo

from generator.periods import Day
from generator.records.corrections import FAILED, TO_SEND, WAITING
from generator.records.groups import Group
from generator.reports.corrections.still_open import OPEN, Listing, OpenCorrection
from generator.reports.corrections.tables import STILL_OPEN
from generator.reports.finding import Finding, Severity
from generator.reports.links import filtered
from generator.subjects.subject import identity_of
from generator.wording import day_before, excerpt, listing, local, plural, short_day


def findings_of(corrections: Iterable[OpenCorrection], days: range, zone: ZoneInfo) -> Iterator[Finding]:
    """Yields a finding for each system and status. Those that a later log shows to be over get one of their own."""
    alike: dict[tuple[str, str, bool], list[OpenCorrection]] = {}
    for each in corrections:
        status = TO_SEND[0] if each.status in TO_SEND else each.status
        alike.setdefault((each.system, status, each.resolved is not None), []).append(each)
    for (system, status, _), rows in alike.items():
        yield _finding(system, status, rows, days, zone)


def _finding(system: str, status: str, rows: Sequence[OpenCorrection], days: range, zone: ZoneInfo) -> Finding:
    resolved = max(row.resolved or 0 for row in rows)
    one, several = ("was", "were") if resolved else ("is", "are")
    verb = one if len(rows) == 1 else several
    kind, state, detail = "corrections-unsent", f"{verb} still to be sent", _most_corrected(rows)
    if status == WAITING:
        kind, state = "corrections-waiting", f"{verb} waiting for approval"
    elif status == FAILED:
        kind, state = "corrections-failed", "could not be sent"
        detail = f"{excerpt(rows[0].id, 60)} for {short_day(rows[0].ondate)}: {excerpt(rows[0].message) or 'failed'}"
    since = min(local(row.received, zone).toordinal() if row.received else row.day for row in rows)
    age = f"{'since' if len(rows) == 1 else 'the oldest since'} {day_before(since, days[-1])}"
    details = [detail]
    if earlier := [row.day for row in rows if row.day < days.start]:
        which = "It was" if len(rows) == 1 else f"{len(earlier):,} of them {'was' if len(earlier) == 1 else 'were'}"
        details.append(f"{which} last listed before this period, the latest on {day_before(max(earlier), days[-1])}.")
    link = filtered(
        STILL_OPEN.name,
        system=system,
        status=sorted({row.status for row in rows}),
        now="resolved since" if resolved else "open",
    )
    headline = f"{plural(len(rows), 'correction')} for {system} {state}, {age}"
    finding = Finding(
        kind,
        Severity.NEEDS_ACTION,
        headline,
        link,
        details,
        len(rows),
        system,
        since=since,
        matters=[_matter(system, row.group_id, row.id, row.ondate) for row in rows],
        all_clear=f"The {kind.removeprefix('corrections-')} corrections for {system} have been sent or ignored",
    )
    return replace(finding, topic="resolved").resolved_on(resolved) if resolved else finding


def settled(listings: Iterable[Listing], group_of: Callable[[str, str, bool], Group]) -> dict[str, str]:
    """Returns the matters of the corrections that are no longer open, with a sentence for each that was given up.

    `listings` are in order of day.
    """
    latest = {}
    for each in listings:
        group = group_of(each.system, each.group, each.is_table)
        latest[_matter(group.system, group.id, each.id, each.ondate)] = each._replace(system=group.system)
    return {matter: _why_given_up(each) for matter, each in latest.items() if each.status not in OPEN}


def _why_given_up(last: Listing) -> str:
    if last.status in ("sent", "ignored"):
        return ""
    correction = f"The correction of {excerpt(last.id, 60)} for {short_day(last.ondate)}"
    return f"{correction} was not sent to {excerpt(last.system, 60)}, and is now “{excerpt(last.status, 40)}”"


def _matter(system: str, group: str, item: str, ondate: Day) -> str:
    return identity_of("correction", system, f"{group.casefold()} {item} {ondate}")


def _most_corrected(rows: Sequence[OpenCorrection]) -> str:
    items = Counter(item for item, _ in dict.fromkeys((row.id, row.ondate) for row in rows)).most_common()
    return listing([f"{excerpt(item, 60)} for {plural(times, 'ondate')}" for item, times in items]) + "."
