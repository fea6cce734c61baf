"""Finding the runs that are new, changed or unfinished, and storing each with its tries and logs."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from pathlib import Path

import msgspec

from generator.pulling.puller import Puller
from generator.pulling.session import Failure, NotFound
from generator.pulling.writer import GONE_SINCE, Change
from generator.sources.airflow.pull import stored
from generator.sources.airflow.pull.api import Api, Record, RunKey, run_key, task_key, try_key
from generator.sources.airflow.pull.logs import log_tail
from generator.sources.airflow.pull.stored import StoredRun, only


@dataclass(frozen=True)
class _Wanted:
    key: RunKey
    listed: Record | None = None
    """The run's record, if a list gave it."""
    is_stale: bool = False
    """Its tasks must be read even if the run's own record is as stored."""

    def __str__(self) -> str:
        return ", run ".join(self.key)


@dataclass(frozen=True)
class _Survey:
    """What the stored files hold."""

    file_of: dict[RunKey, Path]
    unfinished: set[RunKey]
    misnamed_files: set[Path]
    damaged_files: set[Path]
    latest_end: str


@dataclass(frozen=True)
class RunPuller:
    puller: Puller
    api: Api
    folder: Path
    instance: str | None
    """The server's name, if every stored record is to carry it."""

    def pull(self) -> None:
        survey = self._survey()
        listed = self._list_runs()
        stale = survey.unfinished | (self._runs_with_changed_tasks(survey.latest_end) & survey.file_of.keys())
        days: dict[Path, list[_Wanted]] = defaultdict(list, {path: [] for path in survey.misnamed_files})
        for key in sorted(listed.keys() | stale):
            wanted = _Wanted(key, listed.get(key), key in stale)
            with self.puller.attempt(wanted):
                days[survey.file_of.get(key) or self._file_for(listed[key])].append(wanted)
        for path in sorted(days.keys() - survey.damaged_files):
            with self.puller.attempt(self._name(path)):
                self._pull_day(path, days[path])

    def _survey(self) -> _Survey:
        file_of, unfinished, misnamed, latest_end = {}, set(), set(), ""
        damaged = set(self.folder.glob(stored.DAY_FILES))
        for path in sorted(damaged):
            with self.puller.attempt(self._name(path)):
                for key, each in stored.read_day(path).items():
                    file_of[key] = path
                    latest_end = max(latest_end, str(each.run.get("end_date") or ""))
                    if each.is_unfinished:
                        unfinished.add(key)
                    if each.run.get("instance") != self.instance:
                        misnamed.add(path)
                damaged.remove(path)
        return _Survey(file_of, unfinished, misnamed, damaged, latest_end)

    def _list_runs(self) -> dict[RunKey, Record]:
        """Lists the runs that were planned, started or changed in the period, and all that are under way.

        A catch-up run starts long after its slot, and a cleared run changes long after its start.
        """
        start, end = self._period()
        fields = (self.api.dialect.slot, "start_date", "updated_at")
        searches: list[Record] = [{f"{name}_gte": start, f"{name}_lte": end} for name in fields]
        listed: dict[RunKey, Record] = {}
        for filters in [*searches, {"state": stored.UNFINISHED_RUN}]:
            with self.puller.attempt("The list of runs"):
                listed |= {run_key(run): only(run, stored.RUN_FIELDS) for run in self.api.runs(**filters)}
        return listed

    def _runs_with_changed_tasks(self, since: str) -> set[RunKey]:
        """Returns the runs with a task that has changed, since marking one by hand may leave its run's record as it
        was.
        """
        changed: set[RunKey] = set()
        if since:
            with self.puller.attempt("The list of changed tasks"):
                changed = set(map(run_key, self.api.tasks(updated_at_gte=since, updated_at_lte=self._period()[1])))
        return changed

    def _period(self) -> list[str]:
        period, zone = self.puller.request.periods[0], self.puller.request.settings.zone
        days = (period.first, period.last + timedelta(1))
        return [datetime.combine(day, time(), zone).astimezone(UTC).isoformat() for day in days]

    def _file_for(self, run: Record) -> Path:
        try:
            slot = datetime.fromisoformat(str(run.get(self.api.dialect.slot)))
        except ValueError:
            raise Failure(f"it has no {self.api.dialect.slot}. Check url and version in site.toml.") from None
        return self.folder / f"{slot.date()}.jsonl"

    def _name(self, path: Path) -> str:
        return path.relative_to(self.puller.writer.content).as_posix()

    def _pull_day(self, path: Path, wanted: list[_Wanted]) -> None:
        runs = stored.read_day(path)
        before = stored.records_of(runs)

        def pull_run(each: _Wanted) -> None:
            known = runs.get(each.key, StoredRun())
            has_changed = each.listed != only(known.run, [*stored.RUN_FIELDS, GONE_SINCE])
            if has_changed or each.is_stale or known.lacks_logs:
                runs[each.key] = self._read_run(each, known)

        try:
            self.puller.for_each(wanted, pull_run)
        finally:  # What was read is kept even if the source stops.
            if runs:
                after = [stored.of_instance(record, self.instance) for record in stored.records_of(runs)]
                lines = msgspec.json.Encoder().encode_lines(after)
                change = Change.UNCHANGED if after == before else self.puller.writer.save(path, lines)
                self.puller.outcome.changes.append(change)

    def _read_run(self, wanted: _Wanted, known: StoredRun) -> StoredRun:
        try:
            run = wanted.listed or only(self.api.run(wanted.key), stored.RUN_FIELDS)
        except NotFound:
            return StoredRun(known.run | {GONE_SINCE: self.puller.writer.started}, known.tries)
        tasks = [only(task, stored.TASK_FIELDS) for task in self.api.tasks(wanted.key)]
        tries = {try_key(each): each for each in _still_true(known.tries, tasks)}
        for task in tasks:
            if task.get("try_number", 0) > 1:
                with suppress(NotFound):  # Airflow has kept earlier tries since 2.10.
                    tries |= {try_key(each): only(each, stored.TASK_FIELDS) for each in self._earlier_tries(task)}
            tries[try_key(task)] = task
        self._add_logs(wanted, list(tries.values()), known)
        return StoredRun(run | {"url": self.api.page_of_run(wanted.key)}, sorted(tries.values(), key=_try_order))

    def _earlier_tries(self, task: Record) -> list[Record]:
        return [each for each in self.api.tries(task) if each.get("try_number", 0) < task["try_number"]]

    def _add_logs(self, wanted: _Wanted, tries: list[Record], known: StoredRun) -> None:
        """Adds the end of its log to each try that failed.

        A log that is stored is not asked for again, because Airflow may have deleted it since.
        """
        tails = {(try_key(each), each.get("start_date")): only(each, [stored.LOG_TAIL]) for each in known.tries}
        for each in tries:
            each |= tails.get((try_key(each), each.get("start_date")), {})
            if stored.lacks_log(each):
                with self.puller.attempt(f"{wanted}, the log of {each['task_id']}"):
                    each[stored.LOG_TAIL] = self._read_log(each)

    def _read_log(self, task: Record) -> str:
        try:
            return log_tail(self.api.log(task))
        except NotFound:
            return ""


def _still_true(known: list[Record], tasks: list[Record]) -> list[Record]:
    """Returns the stored tries that Airflow may have purged: earlier ones, and those of tasks it no longer lists."""
    latest = {task_key(task): task.get("try_number", 0) for task in tasks}
    names = {task["task_id"] for task in tasks}
    return [
        each
        for each in known
        if each["task_id"] not in names or 0 < each.get("try_number", 0) < latest.get(task_key(each), 0)
    ]


def _try_order(task: Record) -> tuple[str, int, str, int]:
    return task["task_id"], task.get("map_index", -1), str(task.get("loop_iteration")), task.get("try_number", 0)
