"""What needs attention in the flow events of production."""

from collections.abc import Iterator, Mapping

from generator.periods import Day, Period
from generator.records.flows import Names
from generator.reports.flow_events import tables
from generator.reports.flow_events.coverage import Cover, lacking_texts
from generator.reports.flow_events.days import cause_text
from generator.reports.flow_events.facts import CAUSE
from generator.reports.flow_events.figures import Figures
from generator.reports.frames import during
from generator.reports.parts import Finding, Severity, filtered
from generator.wording import count, day_before, listing, plural, share, short_day, spans

REASONS_NAMED = 3
DAYS_TO_CALL_NEW = 3
"""A reason is new only if this many earlier days had events and not the reason."""
FAILING_PERCENT, FAILING_ERRORS = 20, 10
"""A flow's day is a bad one from this share and number of errors."""


def new_reasons(figures: Figures, period: Period, section: str) -> Iterator[Finding]:
    """One finding for each flow, however many new reasons it has."""
    names = figures.facts.store.names
    window = range(period.before().days.start, period.days.stop)
    event_days = during(figures.facts.steps, window)["day"].unique()
    causes = during(figures.facts.causes, window)
    first_seen = causes.groupby(CAUSE)["day"].transform("min").to_numpy()
    is_new = (first_seen >= period.days.start) & (event_days.searchsorted(first_seen) >= DAYS_TO_CALL_NEW)
    for flow_id, rows in causes[is_new].groupby("flow_id"):
        flow = names.flow(str(flow_id))
        reasons = rows.drop_duplicates(CAUSE, keep="last").iloc[::-1]
        codes, errors = reasons["code"].tolist(), int(rows["errors"].sum())
        details = [
            cause_text(code, message) for code, message in zip(codes[:REASONS_NAMED], reasons["message"], strict=False)
        ]
        if others := len(codes[REASONS_NAMED:]):
            details.append(f"And {plural(others, 'more new reason')}.")
        first = day_before(int(rows["day"].iloc[0]), period.days[-1])
        what = f"{count(len(codes))} new errors" if codes[1:] else "A new error"
        yield Finding(
            "new-error",
            Severity.ONGOING if rows["day"].iloc[-1] >= event_days[-1] - 1 else Severity.WATCH,
            f"{what} appeared in {names.short_flow(str(flow_id))} {'from' if codes[1:] else 'on'} {first}, "
            f"{plural(errors, 'time')} so far",
            filtered(f"{section}-{tables.ERRORS.name}", flow=flow, code=sorted(set(codes))),
            details,
            min(errors, 99),
        )


def failing_flows(figures: Figures, section: str) -> Iterator[Finding]:
    names = figures.facts.store.names
    by_day = figures.steps.groupby(["flow_id", "day"])[["attempts", "errors"]].sum()
    bad = by_day[
        (by_day["errors"] >= FAILING_ERRORS) & (100 * by_day["errors"] >= FAILING_PERCENT * by_day["attempts"])
    ]
    days_of: dict[str, list[tuple[Day, int, int]]] = {}
    for (flow_id, day), events, errors in zip(bad.index, bad["attempts"], bad["errors"], strict=True):
        days_of.setdefault(flow_id, []).append((day, events, errors))
    for flow_id, days in days_of.items():
        flow, (day, events, errors) = names.flow(flow_id), days[-1]
        part = f"{count(errors)} of its {count(events)} events"
        when = f"{len(days)} days, most recently {short_day(day)}" if days[1:] else short_day(day)
        yield Finding(
            "failing-flow",
            Severity.ONGOING if day >= figures.steps["day"].iloc[-1] else Severity.WATCH,
            f"{names.short_flow(flow_id)} had many errors on {when}",
            filtered(f"{section}-{tables.CAUSES.name}", flow=flow),
            [f"{part} on {short_day(day)} were errors ({share(100 * errors / events)})."],
            min(sum(errors for _, _, errors in days), 99),
        )


def not_downloaded(days: Mapping[Day, Cover], names: Names, section: str) -> Iterator[Finding]:
    if days:
        headline = f"Flow events of {plural(len(days), 'day')} were not downloaded, or only in part"
        details = [f"Errors may have gone unseen on {listing(spans(days)[::-1])}.", *lacking_texts(days, names)]
        yield Finding(
            "not-downloaded", Severity.WATCH, headline, f"{section}-{tables.REPORTS.name}", details, len(days)
        )
