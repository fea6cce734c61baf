"""Airflow's REST API, and what differs between Airflow 3's and Airflow 2's."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar
from urllib.parse import quote, urlencode

import msgspec

from generator.pulling.session import Failure, Glitch, Session, parse

PAGE_SIZE = 100
MOST_STEPS_BACK = 50

Shape = TypeVar("Shape", bound=msgspec.Struct)
Record = dict[str, Any]
RunKey = tuple[str, str]
"""A DAG's id and a run's id, since a run's id is unique only within its DAG."""


@dataclass(frozen=True)
class Dialect:
    root: str
    slot: str
    """The field that holds the time for which a run was planned."""
    next_slot: str
    stale_dags_too: dict[str, str]
    task_order: dict[str, str]
    run_page: str
    accept: str


DIALECTS = {
    3: Dialect(
        root="api/v2",
        slot="run_after",
        next_slot="next_dagrun_run_after",
        stale_dags_too={"exclude_stale": "false"},
        task_order={"order_by": "id"},
        run_page="dags/{}/runs/{}",
        accept="application/json",
    ),
    2: Dialect(
        root="api/v1",
        slot="execution_date",
        next_slot="next_dagrun_create_after",
        stale_dags_too={"only_active": "false"},
        task_order={},
        run_page="dags/{}/grid?dag_run_id={}",
        accept="text/plain, application/json",  # As JSON, a log would be the text of a Python list.
    ),
}


class _Dag(msgspec.Struct, frozen=True):
    dag_id: str


class _Run(_Dag, frozen=True):
    dag_run_id: str


class _Task(_Run, frozen=True):
    task_id: str
    map_index: int = -1
    region_id: str | None = None
    region_index: int | None = None
    """With `region_id`, this tells the passes of a loop apart."""


class _Try(_Task, frozen=True):
    try_number: int = 0


def run_key(record: Record) -> RunKey:
    return record["dag_id"], record["dag_run_id"]


def task_key(record: Record) -> Hashable:
    return _checked(record, _Task)


def try_key(record: Record) -> Hashable:
    return _checked(record, _Try)


@dataclass(frozen=True)
class Api:
    session: Session
    url: str
    dialect: Dialect

    def dags(self) -> list[Record]:
        """Returns the DAGs that should run. Airflow hides one whose file is broken, as if it had been removed."""
        dags = self._list("dags", "dags", _Dag, {"order_by": "dag_id", **self.dialect.stale_dags_too})
        return [dag for dag in dags if dag.get("has_import_errors") or dag.get("is_active", not dag.get("is_stale"))]

    def dag_details(self, dag_id: str) -> Record:
        return self._get(f"dags/{_escape(dag_id)}/details")

    def runs(self, **filters: object) -> list[Record]:
        return self._list("dags/~/dagRuns", "dag_runs", _Run, {"order_by": "id", **filters})

    def run(self, key: RunKey) -> Record:
        run = self._get(_run_path(key))
        _checked(run, _Run)
        return run

    def tasks(self, key: RunKey = ("~", "~"), **filters: object) -> list[Record]:
        """Returns the latest try of each task of a run, or of all runs."""
        query = {**self.dialect.task_order, **filters}
        return self._list(f"{_run_path(key)}/taskInstances", "task_instances", _Try, query)

    def tries(self, task: Record) -> list[Record]:
        index = task.get("map_index", -1)
        path = _task_path(task) if index < 0 else f"{_task_path(task)}/{index}"
        page = self._get(f"{path}/tries", _region(task))
        return [_region(task) | each for each in _records(page, "task_instances", _Try).values()]

    def log(self, task: Record) -> str | list[str | Record]:
        """Returns one try's log, which is text from Airflow 2, and a list of events from Airflow 3."""
        query = {"full_content": "true", "map_index": task.get("map_index", -1), **_region(task)}
        reply = self.session.get(self._target(f"{_task_path(task)}/logs/{task['try_number']}", query))
        if "json" not in reply.headers.get("Content-Type", ""):
            return reply.text
        return parse(reply, _Log).content

    def page_of_run(self, key: RunKey) -> str:
        return f"{self.url.rstrip('/')}/{self.dialect.run_page.format(*map(_escape, key))}"

    def _get(self, path: str, query: Record | None = None) -> Record:
        return parse(self.session.get(self._target(path, query or {})), Record)

    def _target(self, path: str, query: Record) -> str:
        return f"{self.dialect.root}/{path}?{urlencode(query, doseq=True)}".removesuffix("?")

    def _list(self, path: str, field: str, shape: type[_Dag], query: Record) -> list[Record]:
        def read_page(offset: int) -> tuple[dict[Hashable, Record], int]:
            page = self._get(path, {**query, "limit": PAGE_SIZE, "offset": offset})
            return _records(page, field, shape), _checked(page, _Page).total_entries

        return list(self.session.retrying(lambda: _read_pages(read_page)))


class _Page(msgspec.Struct, frozen=True):
    total_entries: int


class _Log(msgspec.Struct):
    content: str | list[str | Record]


def _read_pages(read_page: Callable[[int], tuple[dict[Hashable, Record], int]]) -> Iterable[Record]:
    """Reads a list that may change meanwhile. Pages overlap by a row, which shows whether rows moved up unseen."""
    page, total = read_page(0)
    found, fewest, offset, size = dict(page), total, 0, len(page)
    steps_back = 0
    while len(page) > 1 and offset + len(page) < total:
        offset += len(page) - 1
        page, total = read_page(offset)
        while offset and next(iter(page), None) not in found:
            if (steps_back := steps_back + 1) > MOST_STEPS_BACK:
                raise Glitch("the list kept changing while it was read")
            offset = max(offset - size, 0)
            page, total = read_page(offset)
        found |= page
        fewest = min(fewest, total)
    if len(found) < fewest:
        raise Glitch(f"the list broke off, or kept changing, after {len(found):,} of {fewest:,} records")
    return found.values()


def _records(page: Record, field: str, shape: type[_Dag]) -> dict[Hashable, Record]:
    if not isinstance(page.get(field), list):
        raise Failure(f"the reply has no list of {field}. Check url and version in site.toml.")
    return {_checked(record, shape): record for record in page[field]}


def _checked(record: Record, shape: type[Shape]) -> Shape:
    try:
        return msgspec.convert(record, shape)
    except msgspec.ValidationError as error:
        raise Failure(f"a record is not as Airflow writes it ({error}). Check url and version in site.toml.") from None


def _region(task: Record) -> Record:
    return {name: task[name] for name in ("region_id", "region_index") if task.get(name) is not None}


def _run_path(key: RunKey) -> str:
    return "dags/{}/dagRuns/{}".format(*map(_escape, key))


def _task_path(task: Record) -> str:
    return f"{_run_path(run_key(task))}/taskInstances/{_escape(task['task_id'])}"


def _escape(name: str) -> str:
    return quote(name, safe="")
