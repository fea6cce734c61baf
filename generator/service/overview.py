"""The Monday answer for one period and system: the verdict, what needs attention, the main figures and the targets."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from generator.masking import mask
from generator.periods import Period
from generator.reading.problems import Problem
from generator.records.notes import Note
from generator.reports.parts import Calendar, Card, Finding, Headline, Severity
from generator.reports.report import Context, Section, newest_text
from generator.service.targets import Target, held_against, limits_in
from generator.settings.site import Targets
from generator.tones import Tone
from generator.wording import count, excerpt, listing, plural, rounded_percent

SUMMARY_FORMAT = 1
MOST_FINDINGS = 10
MOST_OF_A_KIND = 3


@dataclass(frozen=True)
class Comparison:
    """A main figure beside that of the period before."""

    key: str
    card: Card
    headline: Headline
    before: str = ""
    """Empty when the period before has no data."""
    change: str = ""
    tone: Tone = Tone.PLAIN


@dataclass(frozen=True, eq=False)
class Overview:
    context: Context
    period: Period
    system: str | None
    sections_of: Callable[[Period, str | None], list[Section]]
    unreadable: Sequence[Problem]
    is_before_whole: bool
    """Whether all the input of the period before could be read."""

    @property
    def sections(self) -> list[Section]:
        return self.sections_of(self.period, self.system)

    @property
    def notes(self) -> list[Note]:
        return self.context.notes_on(self.period.days, self.system)

    @property
    def newest(self) -> str:
        return newest_text(self.sections)

    @property
    def calendar(self) -> Calendar | None:
        return next(filter(None, (section.calendar() for section in self.sections)), None)

    @cached_property
    def findings(self) -> list[Finding]:
        """All of them, worst first."""
        return sorted(self._findings(), key=lambda finding: (finding.severity, -finding.weight, finding.headline))

    @cached_property
    def top_findings(self) -> list[Finding]:
        """A short list, in which no kind of trouble crowds out the others."""
        seen: Counter[str] = Counter()
        places = []
        for finding in self.findings:
            places.append(seen[finding.kind])
            seen[finding.kind] += 1
        fair_order = sorted((place, at) for at, place in enumerate(places) if place < MOST_OF_A_KIND)
        return [self.findings[at] for at in sorted(at for _, at in fair_order[:MOST_FINDINGS])]

    @property
    def other_findings(self) -> list[Finding]:
        return [finding for finding in self.findings if finding not in self.top_findings]

    @cached_property
    def targets(self) -> list[Target]:
        settings, measures = self.context.request.settings, self._measures(self.system)
        limits = {key: limit for key, limit in limits_in(settings.targets).items() if self._applies(key, measures)}
        if self.system:
            return list(held_against(limits | limits_in(settings.of_system(self.system).targets), measures))
        targets = list(held_against(limits, measures))
        known = {system.casefold(): system for system in self.context.directory.systems}
        for name, own in settings.systems.items():
            system = known.get(name.casefold(), name)
            if own_limits := limits_in(own.targets):
                targets += held_against(own_limits, self._measures(system), system)
        return targets

    @property
    def missed_targets(self) -> list[Target]:
        return [target for target in self.targets if not target.is_met]

    @property
    def tone(self) -> Tone:
        if self.missed_targets or any(finding.severity <= Severity.ONGOING for finding in self.findings):
            return Tone.BAD
        return Tone.WARN if self.findings else Tone.GOOD

    @cached_property
    def verdict(self) -> str:
        missed = self.missed_targets
        if not self.findings and not missed:
            well = [section.all_well() for section in self._deciding if section.days_with_data]
            return f"Nothing needs attention: {listing(well, len(well))}."
        if not self.findings:
            target, others = missed[0], f", and {plural(len(missed) - 1, 'other')}" * (len(missed) > 1)
            return f"A target was missed ({target.subject}: {target.actual_text}, not {target.limit_text}){others}."
        rest = []
        if others_found := len(self.findings) - 1:
            rest.append(f"{plural(others_found, 'other thing needs', 'other things need')} attention")
        if missed:
            rest.append(f"{plural(len(missed), 'target was', 'targets were')} missed")
        return "; ".join(filter(None, [self.findings[0].headline, " and ".join(rest)])) + "."

    @cached_property
    def comparisons(self) -> list[Comparison]:
        earlier = {section.name: section for section in self.sections_of(self.period.before(), self.system)}
        return [each for now in self._deciding if now.days_with_data for each in self._compare(now, earlier[now.name])]

    def summary(self) -> dict[str, Any]:
        summary: dict[str, Any] = {
            "format": SUMMARY_FORMAT,
            "period": {"name": self.period.name, "first": str(self.period.first), "last": str(self.period.last)},
            "as_of": str(self.context.request.as_of),
            "system": self.system,
            "complete": not self.unreadable,
            "unreadable": [
                {"file": each.file, "reason": each.reason, "bad_records": each.bad_records, "lines": list(each.lines)}
                for each in self.unreadable
            ],
            "verdict": self.verdict,
        }
        for section in self.sections:
            place = summary
            for key in section.summary_path:
                place = place.setdefault(key, {})
            place.update(section.summary)
        summary["headlines"] = [
            {
                "key": each.key,
                "label": each.headline.label,
                "value": _plain(each.headline.value),
                "text": each.card.text,
            }
            for each in self.comparisons
        ]
        summary["targets"] = [
            {"key": t.key, "system": t.system, "limit": t.limit, "actual": _plain(t.actual), "met": t.is_met}
            for t in self.targets
        ]
        summary["findings"] = [
            {"kind": f.kind, "system": f.system, "text": f"{f.headline}.", "details": list(f.details)}
            for f in self.findings
        ]
        masked: dict[str, Any] = _masked(summary)
        return masked

    @property
    def _deciding(self) -> list[Section]:
        return [section for section in self.sections if section.drives_verdict]

    @property
    def _has_data(self) -> bool:
        return any(section.days_with_data for section in self._deciding)

    def _applies(self, key: str, measures: Mapping[str, float | None]) -> bool:
        """Whether an overall target is held against this view. With no data at all, the default one always is."""
        if key in limits_in(Targets()):
            return key in measures or not self._has_data
        return key in measures or not self.system

    def _compare(self, section: Section, before: Section) -> Iterator[Comparison]:
        for card, old in zip(section.cards(), before.cards(), strict=True):
            if not (card.headline and old.headline):
                continue
            now, then = card.headline, old.headline
            figure = Comparison(f"{section.summary_path[0]}.{card.label.lower().replace(' ', '_')}", card, now)
            if not before.days_with_data or then.value is None or now.value is None:
                yield figure
            elif not self.is_before_whole:
                yield replace(figure, before=old.text, change="incomplete")
            elif not now.is_share and before.days_with_data * 3 < section.days_with_data * 2:
                yield replace(figure, before=old.text, change=f"had {plural(before.days_with_data, 'day')} of data")
            else:
                change, tone = (
                    ("no change", Tone.PLAIN) if old.text == card.text else _change(now, now.value - then.value)
                )
                yield replace(figure, before=old.text, change=change, tone=tone)

    def _measures(self, system: str | None) -> dict[str, float | None]:
        sections = (section for section in self.sections_of(self.period, system) if section.drives_verdict)
        return {key: value for section in sections for key, value in section.measures().items()}

    def _findings(self) -> Iterator[Finding]:
        if self.unreadable:
            files = plural(len({problem.file for problem in self.unreadable}), "input file")
            details = [f"{problem.file}: {excerpt(problem.reason, 240)}" for problem in self.unreadable[:3]]
            headline = f"The figures are incomplete: {files} could not be read in full"
            yield Finding("unreadable", Severity.UNREADABLE, headline, "/sources.html#unreadable", details)
        if not self._has_data:
            details = [section.absence for section in self._deciding] or ["The content folder has no report's folder."]
            yield Finding(
                "no-data", Severity.ONGOING, "There is no data for this period", "/sources.html", details, 1e18
            )
        else:
            for section in self._deciding:
                if section.absence and section.expects_data:
                    headline = f"No {section.report.noun} are stored for this period"
                    yield Finding("no-data", Severity.NEEDS_ACTION, headline, section.name, [section.absence])
        for section in self._deciding:
            yield from section.findings()


def _change(now: Headline, amount: float) -> tuple[str, Tone]:
    size = f"{max(abs(amount), 0.1):.1f} pts" if now.is_share else count(abs(amount))
    tone = Tone.PLAIN if not now.better else Tone.GOOD if amount * now.better > 0 else Tone.BAD
    return f"{'▲' if amount > 0 else '▼'} {size}", tone


def _plain(value: float | None) -> float | None:
    return rounded_percent(value, 4) if isinstance(value, float) else value


def _masked(value: Any) -> Any:
    if isinstance(value, dict):
        return {mask(key): _masked(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_masked(inner) for inner in value]
    return mask(value) if isinstance(value, str) else value
