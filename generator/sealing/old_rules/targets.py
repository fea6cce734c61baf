"""What release 0.1.0 held each target against."""

from collections.abc import Iterator, Mapping
from typing import Any

from generator.sealing.figures import Figure, target_name
from generator.sealing.old_rules.corrections import OldCorrections
from generator.sealing.old_rules.deliveries import OldDeliveries
from generator.sealing.old_rules.evidence import Evidence, OldFigure
from generator.wording import percent_of

_OPEN = "a correction now stays open until a log closes it, and counts only for its own system"
_UNCOVERED = "a target for events is not met while days are not covered"
_REASONS = {
    "min_sent_percent": "the target now counts items that were due and never reported; 0.1.0 held it to sent_percent",
    "max_silent_days": "silence now counts by each feed's or job's own schedule; 0.1.0 went by a feed's usual weekdays",
    "max_corrections_waiting": _OPEN,
    "max_corrections_failed": _OPEN,
    "max_event_errors": f"repeated events now count once, and {_UNCOVERED}",
    "max_event_error_percent": f"resolved errors no longer lower the share, and {_UNCOVERED}",
}
_FOLLOWS = "a target follows the figure that it is held against, whose rule has changed"


def target_figures(evidence: Evidence, deliveries: OldDeliveries, corrections: OldCorrections) -> Iterator[OldFigure]:
    """Yields each target's old figure and outcome.

    Events and executions are taken as sealed, since each of their figures is checked by itself.
    """
    sealed = evidence.summary
    days_over = evidence.request.as_of.toordinal() - evidence.period.days.start
    for target in sealed["targets"]:
        key, name = target["key"], target_name(target)
        system = target["system"] and evidence.system_shown_as(target["system"])
        measures = _measures(deliveries.summary(system), corrections.summary(system), sealed, days_over)
        actual = deliveries.silent_days(system) if key == "max_silent_days" else measures.get(key)
        is_met = actual is not None and (
            actual >= target["limit"] if key.startswith("min") else actual <= target["limit"]
        )
        reason = _REASONS.get(key, _FOLLOWS)
        yield OldFigure(f"{name}.actual", actual, reason)
        yield OldFigure(f"{name}.met", is_met, reason)


def _measures(
    deliveries: Mapping[str, Any], corrections: Mapping[str, Any], sealed: Mapping[str, Any], days_over: int
) -> dict[str, Figure]:
    measures: dict[str, Figure] = {"min_sent_percent": deliveries["sent_percent"]}
    if deliveries["cutoff_checked"]:
        measures["max_cutoff_missed"] = deliveries["cutoff_missed"]
    if corrections["logs"]:
        measures["max_corrections_waiting"] = corrections["waiting_for_approval"]
        measures["max_corrections_failed"] = corrections["failed"]
    if events := sealed.get("flow_events", {}).get("production"):
        measures["max_event_error_percent"] = percent_of(events["errors"], events["events"])
        if events["events"] or events["days_not_covered"] < days_over:
            measures["max_event_errors"] = events["errors"]
    if (runs := sealed.get("executions")) and runs["executions"]:
        measures["min_complete_percent"] = percent_of(runs["complete"], runs["executions"] - runs["in_progress"])
        measures |= {"max_executions_failed": runs["failed"], "max_executions_stuck": runs["stuck"]}
    return measures
