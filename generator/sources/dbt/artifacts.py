"""The files in which dbt reports on one invocation: run_results.json, and sources.json for source freshness."""

import re
from collections.abc import Iterator
from functools import partial

import msgspec

from generator.reading.json_fields import first_fields
from generator.reading.json_records import read_json
from generator.reading.problems import BadRecord, Unreadable
from generator.reading.scan import Scan
from generator.records.runs import (
    COMPLETE,
    FAILED,
    FAILURES,
    NO_PAYLOAD,
    NOT_EXECUTED,
    PARTLY_FAILED,
    Platform,
    Run,
    Task,
    payloads_of,
    without_colours,
)
from generator.records.values import Loose, text
from generator.sources.dbt.names import job_name, node_name
from generator.wording import duration, excerpt

PLATFORM = Platform("dbt", run="invocation", task="node")

_STATUSES = {
    "success": COMPLETE,
    "pass": COMPLETE,
    "warn": COMPLETE,
    "error": FAILED,
    "fail": FAILED,
    "runtime error": FAILED,
    "partial success": PARTLY_FAILED,
    "skipped": NOT_EXECUTED,
    "no-op": NOT_EXECUTED,
    "reused": NOT_EXECUTED,
}
_FRESHNESS = ("sources", "freshness")
_ARTIFACT = re.compile(rb'"dbt_schema_version"\s*:\s*"[^"]*?([\w-]+)\\?/v\d+')
_LONGEST_SECONDS = 366 * 86_400


class _Metadata(msgspec.Struct):
    dbt_schema_version: str
    dbt_version: Loose = None
    generated_at: str | None = None
    invocation_id: Loose = None
    invocation_started_at: str | None = None
    env: msgspec.Raw = NO_PAYLOAD


class _Timing(msgspec.Struct, gc=False):
    started_at: str | None = None
    completed_at: str | None = None


class _Result(msgspec.Struct, gc=False):
    unique_id: str
    status: Loose
    timing: list[_Timing] | None = None
    message: Loose = None
    error: Loose = None
    max_loaded_at_time_ago_in_s: float | None = None
    compiled_code: msgspec.Raw = NO_PAYLOAD


class _Artifact(msgspec.Struct):
    metadata: _Metadata
    results: list[_Result]
    elapsed_time: float | None = None
    args: dict[str, msgspec.Raw] | None = None


_DECODER = msgspec.json.Decoder(_Artifact)


def is_artifact(scan: Scan) -> bool:
    return "metadata" in first_fields(scan, if_holding=(b'"dbt_schema_version"',))


def read_artifact(scan: Scan) -> Iterator[Run]:
    found = _ARTIFACT.search(scan.opening_text)
    if found and (kind := found[1].decode()) not in ("run-results", *_FRESHNESS):
        raise Unreadable(
            f"It is dbt's {excerpt(kind, 40)}.json, which tells of no run. Store only run_results.json and "
            "sources.json, or list the file under `ignore` in site.toml."
        )
    return read_json(scan, _DECODER, partial(_invocation, scan), is_flat=not scan.settings.show_payloads)


def _invocation(scan: Scan, artifact: _Artifact) -> Run:
    metadata = artifact.metadata
    ended = scan.times.instant(metadata.generated_at, "generated_at")
    if ended is None:
        raise BadRecord("`metadata` has no generated_at, so nothing says when dbt ran. Store the file as dbt wrote it.")
    started = scan.times.instant(metadata.invocation_started_at, "invocation_started_at")
    if not 0 <= (elapsed := artifact.elapsed_time or 0) < _LONGEST_SECONDS:
        raise BadRecord("elapsed_time is not the seconds that a run took. Store the file as dbt wrote it.")
    started = started or ended - round(elapsed * 1000)
    tasks = [_node(scan, result) for result in artifact.results]
    unknown = sorted({task.status for task in tasks} - set(_STATUSES.values()))
    is_freshness = any(f"/{kind}/" in metadata.dbt_schema_version for kind in _FRESHNESS)
    command = "freshness" if is_freshness else _argument(artifact, "which")
    invocation = text(metadata.invocation_id)
    scan.record_instants(started)
    return Run(
        PLATFORM,
        job_name(scan.file.name, [task.id for task in tasks], _argument(artifact, "project_dir"), command),
        invocation,
        FAILED if any(task.status in FAILURES for task in tasks) else next(iter(unknown), COMPLETE),
        started,
        ended,
        tasks=tasks,
        aliases=(invocation,) if invocation else (),
        facts=[("Release", text(metadata.dbt_version))] if metadata.dbt_version else (),
        payloads=payloads_of(
            scan, ("Arguments", msgspec.Raw(msgspec.json.encode(artifact.args))), ("Environment", metadata.env)
        ),
    )


def _argument(artifact: _Artifact, name: str) -> str:
    stored = (artifact.args or {}).get(name, NO_PAYLOAD)
    return msgspec.json.decode(stored, type=str) if bytes(stored).startswith(b'"') else ""


def _node(scan: Scan, result: _Result) -> Task:
    word = text(result.status).lower()
    status = _STATUSES.get(word, text(result.status) or "No status")
    timing = result.timing or ()
    starts = [instant for each in timing if (instant := scan.times.instant(each.started_at, "started_at"))]
    ends = [instant for each in timing if (instant := scan.times.instant(each.completed_at, "completed_at"))]
    message = text(result.message) or text(result.error) or _age(result.max_loaded_at_time_ago_in_s)
    is_trouble = word == "warn" or status not in (COMPLETE, NOT_EXECUTED)
    return Task(
        node_name(result.unique_id),
        status,
        min(starts, default=None),
        max(ends, default=None),
        attempt=1,
        message=without_colours(message) if is_trouble else "",
        has_warning=word == "warn",
        remark=f"{result.unique_id.partition('.')[0]}, {word}",
        id=result.unique_id,
        payloads=payloads_of(scan, ("Compiled code", result.compiled_code)),
    )


def _age(seconds: float | None) -> str:
    return f"Last loaded {duration(seconds * 1000)} before the check" if seconds and 0 < seconds < 1e12 else ""
