"""What a system's owner asks each month: did I get what was promised, on time, and is it getting better?"""

from dataclasses import replace
from typing import NamedTuple

from generator.periods import overlap
from generator.service.incidents import Noted
from generator.service.overview import Overview
from generator.service.targets import Target
from generator.service.trends import by_month, month_name
from generator.subjects.incidents import incidents_of
from generator.subjects.tally import Tally, total
from generator.tones import Tone
from generator.wording import count, named_day, plural, share


class Share(NamedTuple):
    text: str
    target: Target | None
    """Held against this share. None if no target is set, or nothing was due."""

    @property
    def tone(self) -> Tone:
        if self.target is None:
            return Tone.PLAIN
        return Tone.GOOD if self.target.is_met else Tone.BAD


class Promise(NamedTuple):
    label: str
    share: Share
    counts: str
    target: Target | None


class Month(NamedTuple):
    name: str
    delivered: Share
    on_time: Share
    incidents: int | None
    """Those that touch it; None if nothing was due or stored."""


class IncidentLine(NamedTuple):
    noted: Noted
    headline: str
    outcome: str


class ServiceReport(NamedTuple):
    promises: list[Promise]
    months: list[Month]
    incidents: list[IncidentLine]


def service_report(overview: Overview) -> ServiceReport | None:
    """Returns None unless the overview is of one system's feeds, over calendar months."""
    if not (overview.system and overview.period.months and overview.timelines):
        return None
    targets = {target.key: target for target in overview.targets}
    delivered, on_time = targets.get("min_sent_percent"), targets.get("min_on_time_percent")
    tally = total(timeline.tally(overview.period.days) for timeline in overview.timelines)
    items = f"{count(tally.good)} of {plural(tally.expected + tally.unreported, 'item')}"
    days = f"{count(tally.on_time_days)} of {plural(tally.due_days, 'due report')}"
    promises = [
        Promise("Delivered", _share(tally.delivered_percent, delivered), items, delivered),
        Promise("On time", _share(tally.on_time_percent, on_time), days, on_time),
    ]
    incidents = [each for timeline in overview.timelines for each in incidents_of(timeline)]
    months = [
        Month(
            month_name(month),
            _share(own.delivered_percent, delivered),
            _share(own.on_time_percent, on_time),
            None if own == Tally() else sum(bool(overlap(each.days, month)) for each in incidents),
        )
        for month, own in by_month(overview.timelines).items()
    ]
    return ServiceReport(promises, months, [_line(each) for each in overview.incidents])


def _share(percent: float | None, target: Target | None) -> Share:
    if target is None or percent is None:
        return Share(share(percent), None)
    held = replace(target, actual=percent)
    return Share(held.actual_text, held)


def _line(noted: Noted) -> IncidentLine:
    incident = noted.incident
    outcome = noted.status.capitalize() + (f" on {named_day(incident.end)}" if incident.end else "")
    affected = plural(incident.size, noted.subject.kind.unit)
    return IncidentLine(noted, incident.headline, f"{outcome}; {affected} affected")
