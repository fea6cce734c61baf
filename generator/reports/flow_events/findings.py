"""What needs attention in the flow events of production."""

from collections.abc import Iterable, Iterator, Mapping

from generator.periods import Day, Period
from generator.records.flows import Names
from generator.reports.finding import Finding, Severity
from generator.reports.flow_events import tables
from generator.reports.flow_events.coverage import Cover, lacking_texts
from generator.reports.flow_events.days import cause_text
from generator.reports.flow_events.facts import CAUSE
from generator.reports.flow_events.figures import Figures
from generator.reports.frames import during
from generator.reports.links import filtered
from generator.wording import count, day_before, listing, plural, spans

REASONS_NAMED = 3
DAYS_TO_CALL_NEW = 3
"""A reason is new only if this many earlier days had events and not the reason."""
DAYS_TO_CALL_OVER = 2


def new_reasons(figures: Figures, period: Period, section: str) -> Iterator[Finding]:
    """Yields one finding for each flow, however many new reasons it has."""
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
        matters = [_error_matter(each) for each in reasons[["flow_id", *CAUSE]].itertuples(index=False)]
        what = f"{count(len(codes))} new errors" if len(codes) > 1 else "A new error"
        yield Finding(
            "new-error",
            Severity.ONGOING if rows["day"].iloc[-1] >= event_days[-1] - 1 else Severity.WATCH,
            f"{what} appeared in {names.short_flow(str(flow_id))} {'from' if len(codes) > 1 else 'on'} {first}, "
            f"{'once' if errors == 1 else plural(errors, 'time')} so far",
            filtered(f"{section}-{tables.ERRORS.name}", flow=flow, code=sorted(set(codes))),
            details,
            min(errors, 99),
            since=int(rows["day"].iloc[0]),
            topic=str(flow_id),
            matters=matters,
            fresh_starts=matters,
            all_clear=f"{names.short_flow(str(flow_id))} has run on {DAYS_TO_CALL_OVER} days since its new errors, "
            "without them",
        )


def ended_matters(figures: Figures) -> Iterator[str]:
    """Yields those of the days that are downloaded, and of the reasons that their flow has since run without."""
    yield from (_day_matter(day) for day, cover in figures.coverage.items() if cover.is_whole)
    flow_days = figures.facts.steps.groupby("flow_id")["day"].unique()
    last_seen = figures.facts.causes.groupby(["flow_id", *CAUSE], as_index=False)[["day"]].max()
    for *cause, day in last_seen.itertuples(index=False):
        if (flow_days[cause[0]] > day).sum() >= DAYS_TO_CALL_OVER:
            yield _error_matter(cause)


def _error_matter(flow_and_cause: Iterable[object]) -> str:
    return " ".join(["error", *map(str, flow_and_cause)])


def _day_matter(day: Day) -> str:
    return f"download {day}"


def not_downloaded(days: Mapping[Day, Cover], names: Names, section: str) -> Iterator[Finding]:
    if days:
        headline = f"Flow events of {plural(len(days), 'day')} were not downloaded, or only in part"
        details = [f"Errors may have gone unseen on {listing(spans(days)[::-1])}.", *lacking_texts(days, names)]
        yield Finding(
            "not-downloaded",
            Severity.WATCH,
            headline,
            f"{section}-{tables.REPORTS.name}",
            details,
            len(days),
            matters=[_day_matter(day) for day in days],
            fresh_starts=[_day_matter(day) for day in days if day - 1 not in days],
            all_clear="The flow events that were lacking have been downloaded",
        )
