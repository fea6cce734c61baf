"""An overview as plain data: what summary.json holds, and what a seal compares."""

from typing import Any

from generator.masking import mask
from generator.periods import Period
from generator.reports.finding import Finding
from generator.service.incidents import KNOWN, Noted, first_ticket
from generator.service.overview import Overview
from generator.service.verdict import subject_named_in
from generator.wording import iso_day, rounded_percent

SUMMARY_FORMAT = 1


def summary_of(overview: Overview) -> dict[str, Any]:
    """Returns what summary.json holds, with all its text masked."""
    summary: dict[str, Any] = {
        "format": SUMMARY_FORMAT,
        "period": {
            "name": overview.period.name,
            "first": str(overview.period.first),
            "last": str(overview.period.last),
        },
        "as_of": str(overview.context.request.as_of),
        "system": overview.system,
        "complete": not overview.unreadable,
        "unreadable": [
            {"file": each.file, "reason": each.reason, "bad_records": each.bad_records, "lines": list(each.lines)}
            for each in overview.unreadable
        ],
        "damaged_earlier": [{"file": each.file, "reason": each.reason} for each in overview.damage.harmless],
        "verdict": overview.verdict,
    }
    for section in overview.sections:
        place = summary
        for key in section.summary_path:
            place = place.setdefault(key, {})
        place.update(section.summary)
    summary["headlines"] = [
        {
            "key": each.key,
            "label": each.headline.label,
            "value": _rounded(each.headline.value),
            "text": each.card.text,
        }
        for each in overview.comparisons
    ]
    summary["targets"] = [
        {
            "key": each.key,
            "system": each.system,
            "limit": each.limit,
            "actual": _rounded(each.actual),
            "met": each.is_met,
        }
        for each in overview.targets
    ]
    summary["planned"] = [
        {
            "subject": subject_named_in(note) or None,
            "from": iso_day(note.days[0]),
            "to": iso_day(note.days[-1]),
        }
        for note in overview.planned
    ]
    summary["findings"] = [_finding(finding, overview.period) for finding in overview.findings]
    summary["incidents"] = [_incident(each) for each in overview.incidents]
    masked: dict[str, Any] = _masked(summary)
    return masked


def _finding(finding: Finding, period: Period) -> dict[str, Any]:
    return {
        "id": finding.id,
        "kind": finding.kind,
        "level": finding.severity.word.lower(),
        "system": finding.system,
        "subject": finding.subject.name if finding.subject else finding.system,
        "since": finding.since and iso_day(finding.since),
        "resolved": finding.resolved and iso_day(finding.resolved),
        "known": finding.is_known,
        "owner": finding.owner or None,
        "ticket": first_ticket(finding.notes) or None,
        "link": _path_in_site(finding.link, period),
        "text": f"{finding.headline}.",
        "details": list(finding.details),
        "setting": finding.setting or None,
    }


def _incident(noted: Noted) -> dict[str, Any]:
    incident = noted.incident
    return {
        "id": incident.id,
        "subject": noted.subject.name,
        "system": noted.subject.system or None,
        "state": incident.state,
        "start": iso_day(incident.start),
        "end": incident.end and iso_day(incident.end),
        "days": len(incident.days),
        "cause": incident.cause,
        "count": incident.size,
        "earlier": incident.earlier,
        "owner": noted.owner or None,
        "known": noted.status == KNOWN,
        "ticket": noted.ticket or None,
        "link": noted.subject.page,
    }


def _path_in_site(link: str, period: Period) -> str:
    """Returns a part's link as an address from the top of a site that has this period."""
    if link.startswith("/") or "://" in link:
        return link.removeprefix("/")
    tab, mark, fragment = link.partition("#")
    return f"{period.name}/{tab}.html{mark}{fragment}"


def _rounded(value: float | None) -> float | None:
    return rounded_percent(value, 4) if isinstance(value, float) else value


def _masked(value: Any) -> Any:
    if isinstance(value, dict):
        return {mask(key): _masked(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_masked(inner) for inner in value]
    return mask(value) if isinstance(value, str) else value
