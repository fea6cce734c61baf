"""Flows as subjects: what each flow did on each day."""

import pandas as pd

from generator.periods import Day
from generator.reports.flow_events.facts import CAUSE, Facts
from generator.reports.frames import aggregated
from generator.settings import Settings
from generator.subjects.shape import SubjectDay
from generator.subjects.subject import FindingKinds, Subject, SubjectKind
from generator.wording import excerpt, plural

CAUSES_NAMED = 3
FAILING_PERCENT, FAILING_ERRORS = 20, 10
"""A flow's day is a bad one from this share and number of errors."""


def _least_good_percent(settings: Settings, subject: Subject) -> float | None:
    most_errors = settings.targets.limits.get("max_event_error_percent")
    return None if most_errors is None else 100 - most_errors


FLOW = SubjectKind(
    noun="flow",
    record="event",
    unit="event",
    good="without error",
    verb="runs",
    has_not="has had no event",
    did_not="had no event",
    is_failing="has had many errors on each day that it ran",
    failed_latest="had many errors on its latest day,",
    failed_before="had many errors",
    finding_kinds=FindingKinds(silent="", missed_days="", failing="failing-flow", failed_before="failing-flow"),
    day_link=lambda day, subject: subject.link,
    target=_least_good_percent,
    share_title="Events without error",
    is_bad=lambda day: day.failed >= FAILING_ERRORS and 100 * day.failed >= FAILING_PERCENT * day.expected,
    is_scheduled=False,
)
_FLOW_DAY = ["day", "flow_id"]


def flow_days(facts: Facts) -> list[SubjectDay]:
    """Returns a row for each flow and day with an event, in order of day. The key of an unknown flow is empty.

    An ignored record went well. An event that only follows up another, such as the resolving of an error, is left out.
    """
    steps = facts.steps[facts.steps["attempts"] > 0]
    table = steps.groupby(_FLOW_DAY)[["attempts", "errors"]].sum().join(_runs_by_day(facts.runs))
    causes = _causes_by_day(facts.causes)
    columns = (table[name].tolist() for name in ("attempts", "errors", "began", "ended", "took", "last_errors"))
    return [
        SubjectDay(
            day=day,
            system="",
            key=flow,
            expected=events,
            good=events - errors,
            failed=errors,
            pending=0,
            outcome=f"{plural(events, 'event')}, {plural(errors, 'error') if errors else 'no error'}",
            causes="\n".join(causes.get((day, flow), ())),
            began=began,
            ended=ended,
            took=None if pd.isna(took) else round(took),
            ended_well=not last_errors,
        )
        for (day, flow), events, errors, began, ended, took, last_errors in zip(table.index, *columns, strict=True)
    ]


def _runs_by_day(parts: pd.DataFrame) -> pd.DataFrame:
    """Sums up each flow's runs of each day. A run can lie in several slices of time, so its parts are joined first."""
    grouped = parts.groupby([*_FLOW_DAY, "run_id"])
    runs = aggregated(grouped, first=("first", "min"), last=("last", "max"), errors=("errors", "sum")).reset_index()
    runs["lasted"] = (runs["last"] - runs["first"]).where(runs["run_id"] != "")
    by_day = runs.sort_values(["last", "errors"]).groupby(_FLOW_DAY)
    return aggregated(
        by_day, began=("first", "min"), ended=("last", "max"), took=("lasted", "median"), last_errors=("errors", "last")
    )


def _causes_by_day(parts: pd.DataFrame) -> dict[tuple[Day, str], list[str]]:
    """Returns the latest message of each of a flow's commonest reasons."""
    grouped = parts.groupby([*_FLOW_DAY, *CAUSE])
    reasons = aggregated(grouped, errors=("errors", "sum"), message=("message", "last")).reset_index()
    main = reasons.sort_values("errors", ascending=False, kind="stable").groupby(_FLOW_DAY).head(CAUSES_NAMED)
    causes: dict[tuple[Day, str], list[str]] = {}
    for day, flow, code, message in zip(
        *(main[name].tolist() for name in (*_FLOW_DAY, "code", "message")), strict=True
    ):
        if text := cause_text(code, message):
            causes.setdefault((day, flow), []).append(text)
    return causes


def cause_text(code: str, message: str) -> str:
    return ": ".join(filter(None, [excerpt(code, 40), excerpt(message)]))
