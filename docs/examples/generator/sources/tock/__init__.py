"""Tock, a fictional scheduler: a line of JSON for each run."""

from collections.abc import Iterator

import msgspec

from generator.reading.json_fields import first_fields
from generator.reading.json_records import read_json
from generator.reading.scan import Scan
from generator.records.runs import COMPLETE, FAILED, Platform, Run
from generator.sources.source import Format, Source


class Job(msgspec.Struct):
    name: str


class Line(msgspec.Struct):
    tock: int
    job: Job
    began: str
    error: str | None


def read_runs(scan: Scan) -> Iterator[Run]:
    def as_run(line: Line) -> Run:
        started = scan.times.instant(line.began, "began")
        scan.record_instants(started)
        status = FAILED if line.error else COMPLETE
        return Run(Platform("Tock"), line.job.name, str(line.tock), status, started, message=line.error or "")

    return read_json(scan, msgspec.json.Decoder(Line), as_run)


SOURCE = Source([Format("executions", read_runs, recognises=lambda scan: "tock" in first_fields(scan))])
