"""Flow events and executions as release 0.1.0 counted them."""

from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd
import pyarrow as pa

from generator.reading.reader import ReadFile
from generator.reading.times import midnight
from generator.records.events import OWN_COLUMNS, EventRows
from generator.records.runs import STATUSES
from generator.sealing.old_rules.evidence import Evidence, OldFigure

_REPEATS = "downloads that were joined or saved again now count once; 0.1.0 dropped only exact copies in other files"
_COVERAGE = "a day now counts as covered only if every flow was downloaded; 0.1.0 trusted any file with no record"
_CONFLICTS = "of two results that nothing orders, the worse now counts"


def event_figures(evidence: Evidence) -> Iterator[OldFigure]:
    period, zone = evidence.period.days, evidence.request.settings.zone
    instants = range(midnight(period.start, zone), midnight(period.stop, zone))
    events: dict[str, list[pd.DataFrame]] = {}
    touched: dict[str, set[int]] = {}
    for file in evidence.files("flow-events"):
        _, *folders, _ = file.file.name.split("/")
        environment = folders[0] if folders else "production"
        events.setdefault(environment, []).extend(_events(file, instants))
        touched.setdefault(environment, set()).update(file.days or ())
    over = set(range(period.start, min(period.stop, evidence.request.as_of.toordinal())))
    for environment, today in evidence.book.summary(evidence.period).get("flow_events", {}).items():
        prefix = f"flow_events.{environment}"
        never_stored = len(over - touched.get(environment, set()))
        yield OldFigure(f"{prefix}.days_not_covered", never_stored, _COVERAGE, up_to=today["days_not_covered"])
        if frames := events.get(environment):
            rows = pd.concat(frames).drop_duplicates(["row", "nth"])
            yield OldFigure(f"{prefix}.events", len(rows), _REPEATS)
            yield OldFigure(f"{prefix}.errors", int(rows["error"].sum()), _REPEATS)
            yield OldFigure(f"{prefix}.ignored", int(rows["ignore"].sum()), _REPEATS)
            yield OldFigure(f"{prefix}.time_taken_median_ms", float(rows["took"].quantile(0.5)), _REPEATS)
            yield OldFigure(f"{prefix}.time_taken_p95_ms", float(rows["took"].quantile(0.95)), _REPEATS)


def _events(file: ReadFile[Any], instants: range) -> Iterable[pd.DataFrame]:
    """Reduces each event of a file to a hash, with the number of equal rows before it in that file."""
    tables = [record.table for record in file.records if isinstance(record, EventRows)]
    if not tables:
        return []
    rows = pa.concat_tables(tables).select(OWN_COLUMNS).to_pandas()
    rows = rows[rows["time"].between(instants.start, instants.stop, inclusive="left")]
    hashes = pd.util.hash_pandas_object(rows, index=False)
    kinds = {kind: rows["type"] == kind for kind in ("error", "ignore")}
    return [pd.DataFrame({"row": hashes, "nth": hashes.groupby(hashes).cumcount(), "took": rows["took"], **kinds})]


def execution_figures(evidence: Evidence) -> Iterator[OldFigure]:
    """Yields the range in which each count of executions may have been.

    Each pair of results that contradict each other may have moved one execution to another status.
    """
    problems = evidence.book.unreadable(evidence.period)
    conflicts = sum(each.file.startswith("executions/") and each.is_doubt for each in problems)
    if conflicts:
        today = evidence.book.summary(evidence.period)["executions"]
        for name in (*(figure for figure, _ in STATUSES.values()), "other", "failed"):
            yield OldFigure(f"executions.{name}", today[name] - conflicts, _CONFLICTS, up_to=today[name] + conflicts)
