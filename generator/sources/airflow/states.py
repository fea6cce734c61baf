"""Airflow's words for how runs and tasks stand, and for how a run was started."""

from generator.records.runs import COMPLETE, FAILED, IN_PROGRESS, NOT_EXECUTED

UNFINISHED_STATES = (
    "",
    "none",
    "queued",
    "running",
    "scheduled",
    "restarting",
    "deferred",
    "awaiting_input",
    "up_for_retry",
    "up_for_reschedule",
)
"""A task that has not been scheduled yet has no state."""

_STATUSES = (
    {"success": COMPLETE, "failed": FAILED, "shutdown": FAILED}
    | dict.fromkeys(("skipped", "upstream_failed", "removed"), NOT_EXECUTED)
    | dict.fromkeys(UNFINISHED_STATES, IN_PROGRESS)
)
_KINDS = {
    "scheduled": "Schedule",
    "manual": "Manual",
    "backfill": "Backfill",
    "dataset_triggered": "Dataset",
    "asset_triggered": "Asset",
}


def status_of_state(state: str) -> str:
    """Returns the status that a state counts as. A state that is not known stays as it is."""
    return _STATUSES.get(state.lower(), state)


def is_known(state: str) -> bool:
    return state.lower() in _STATUSES


def remark_on(state: str) -> str:
    """Returns the state in words, where the status says less."""
    return state.replace("_", " ") if status_of_state(state) in (IN_PROGRESS, NOT_EXECUTED) else ""


def kind_of_run(run_type: str, run_id: str) -> str:
    """Returns how a run was started. Only the APIs give a run's type, but an id that Airflow made starts with it."""
    return _KINDS.get(run_type or run_id.partition("__")[0], run_type)


def has_slot(kind: str) -> bool:
    return kind in ("Schedule", "Backfill")
