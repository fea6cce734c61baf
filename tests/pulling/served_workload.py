"""Serves a benchmark workload as the vendors would, and pulls it into an empty folder.

usage: python -m tests.pulling.served_workload WORKLOAD TARGET

WORKLOAD is a folder that benchmarks/workload.py wrote. Prints the timings as JSON.
"""

import csv
import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from tests.commands import ROOT
from tests.pulling.vendors import Celigo, OpenDataDsl

# The command, with its clock set: a workload's dates are fixed, and Celigo's reach is not.
AT_A_SET_TIME = """
import sys
from datetime import datetime
from generator.cli import main, options
options.now = lambda: datetime.fromisoformat(sys.argv[1])
main(sys.argv[2:])
"""
DAYS_BETWEEN_PULLS = 25


def read_json(path):
    return json.loads(path.read_bytes())


@contextmanager
def serving(workload):
    """Yields the OpenDataDSL server, then a Celigo server for each environment."""
    content = workload / "content"
    with ExitStack() as stack:
        platform = stack.enter_context(OpenDataDsl())
        platform.groups = read_json(content / "groups.json")
        records = map(read_json, [*content.glob("deliveries/*.json"), *content.glob("corrections/*.json")])
        platform.records = {record["_id"]: record for record in records}
        environments = []
        for folder in sorted(content.glob("flow-events/*")):
            celigo = stack.enter_context(Celigo(now=None, environment=folder.name))
            celigo.stages = []
            celigo.lists = {kind: read_json(folder / f"{kind}.json") for kind in celigo.lists}
            celigo.events = _events(folder)
            environments.append(celigo)
        yield platform, *environments


def _events(folder):
    """Each of a workload's files starts by repeating the end of the one before."""
    events = []
    for path in sorted(folder.glob("*.csv")):
        seen = events[-1][1] if events else 0
        with path.open(newline="", encoding="utf-8") as stream:
            rows = csv.reader(stream)
            next(rows)
            events += ([row[0], int(row[1]), *row[2:]] for row in rows if int(row[1]) > seen)
    return events


def pull_workload(workload, target):
    """Pulls every 25 days of the workload's period, as Celigo forgets after 30; then once more, with nothing new."""
    period = read_json(workload / "expected.json")["period"]
    first, last = date.fromisoformat(period["first"]), date.fromisoformat(period["last"])
    with serving(workload) as servers:
        settings = (workload / "content" / "site.toml").read_text().splitlines(keepends=True)
        target.mkdir(parents=True)
        (target / "site.toml").write_text(
            "".join([*(line for line in settings if not line.startswith("as_of")), *(s.settings for s in servers)])
        )
        logins = {name: value for server in servers for name, value in server.login.items()}

        def timed_pull(start, end):
            now = datetime(end.year, end.month, end.day, 2, tzinfo=UTC) + timedelta(1)
            for celigo in servers[1:]:
                celigo.now = now
            arguments = [now, "pull", target.resolve(), "--from", start, "--to", end]
            began = time.perf_counter()
            command = [sys.executable, "-c", AT_A_SET_TIME, *map(str, arguments)]
            subprocess.run(command, env=os.environ | logins, cwd=ROOT, stdout=subprocess.DEVNULL, check=True)
            return time.perf_counter() - began

        starts = [first + timedelta(n) for n in range(0, (last - first).days + 1, DAYS_BETWEEN_PULLS)]
        seconds = [timed_pull(start, min(start + timedelta(DAYS_BETWEEN_PULLS - 1), last)) for start in starts]
        requests = sum(len(server.calls) for server in [*servers, *(celigo.files for celigo in servers[1:])])
        return {
            "pulls": len(seconds),
            "seconds": round(sum(seconds), 2),
            "requests": requests,
            "seconds_with_nothing_new": round(timed_pull(first, last), 2),
        }


if __name__ == "__main__":
    print(json.dumps(pull_workload(*map(Path, sys.argv[1:]))))
