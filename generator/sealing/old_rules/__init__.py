"""What release 0.1.0 made of a seal's inputs, for the figures whose rules have changed since.

A sealed figure that differs from today's is excused only if the old rule gives that very figure from the same inputs.
"""

from collections.abc import Sequence

from generator.request import Request
from generator.sealing.bag import Seal
from generator.sealing.figures import FigureChange, Summary
from generator.sealing.old_rules.corrections import OldCorrections
from generator.sealing.old_rules.damage import damage_figures
from generator.sealing.old_rules.deliveries import OldDeliveries
from generator.sealing.old_rules.evidence import Evidence, OldFigure
from generator.sealing.old_rules.names import with_todays_names
from generator.sealing.old_rules.others import event_figures, execution_figures
from generator.sealing.old_rules.targets import target_figures

_FIGURES = """complete unreadable report_days items expected sent waiting failed no_data held_back skipped not_available
    other sent_percent days_all_sent cutoff_checked cutoff_missed corrections waiting_for_approval to_send ignored
    too_old took_median_s logs events errors runs time_taken_median_ms time_taken_p95_ms days_not_covered executions
    in_progress timeout execution_error complete_with_error system_error not_execute stuck"""
_TARGETS = """min_sent_percent max_cutoff_missed max_corrections_waiting max_corrections_failed max_event_errors
    max_event_error_percent min_complete_percent max_executions_failed max_executions_stuck"""


def comparable_summary(seal: Seal, today: Summary) -> Summary:
    """Returns a seal's summary with its figures under the names that they have in today's."""
    return with_todays_names(seal.summary, today) if seal.record.format == 1 else seal.summary


def was_always_written(figure: str, seal: Seal) -> bool:
    """Says whether release 0.1.0 wrote this figure, so that a seal which lacks it has been altered."""
    if figure.startswith("targets["):
        key = figure.removeprefix("targets[").partition("]")[0].partition(",")[0]
        # The default target applied only where there was a feed, and now applies more widely.
        return key in _TARGETS.split() and (key != "min_sent_percent" or "deliveries" in seal.summary)
    most_dots = 2 if figure.startswith("flow_events") else 1  # Events have their environment in between.
    return figure.rpartition(".")[2] in _FIGURES.split() and figure.count(".") <= most_dots


def reasons_for(changes: Sequence[FigureChange], seal: Seal, summary: Summary, request: Request) -> dict[str, str]:
    """Returns why each of these figures differs, leaving out those that no change of rule explains."""
    evidence = Evidence(seal, summary, request)
    deliveries, corrections = OldDeliveries(evidence), OldCorrections(evidence)
    old: list[OldFigure] = [
        *damage_figures(evidence),
        *deliveries.old_figures(),
        *corrections.old_figures(),
        *event_figures(evidence),
        *execution_figures(evidence),
        *target_figures(evidence, deliveries, corrections),
    ]
    sealed = {change.figure: change.before for change in changes}
    return {each.name: each.reason for each in old if each.name in sealed and each.fits(sealed[each.name])}
