"""The outputs that the browser tests read, each built once however many processes run the tests."""

import csv
import json
import os

import pytest
from filelock import FileLock

from tests.commands import SAMPLE, spawn

HOSTILE = "</script><img src=x onerror=alert(1)><b>b</b>"
ODD_KEYS = ["NA", "000123", "123", "jo@example.com", "größe/7 #1&2", HOSTILE]

# One page of each kind in the sample's site, from the top of the site.
KINDS_OF_PAGE = [
    "index.html",
    "last-30-days/deliveries.html",
    "last-90-days/deliveries.dealspan.html",
    "last-7-days/deliveries-by-day.html",
    "last-30-days/corrections-list.html",
    "last-7-days/flow-events-errors.html",
    "last-30-days/flow-events-trace.html#key=KQ-26110203",
    "last-7-days/executions-by-day.html#from=2026-11-01&to=2026-11-03&job=Meter%20readings",
    "last-30-days/incidents.html",
    "last-30-days/trends.html",
    "last-week/flow-events_sandbox-runs.html",
    "days/2026-11-03.html",
    "executions/2026-10-26.html#Hq4nVd0sTzK8mBw2LxYe7A",
    "sources.html",
    "help.html",
]


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """Runs a command with `--out` once, and gives the output. The content is a folder, or a function to fill one."""
    own = tmp_path_factory.getbasetemp()
    shared = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "built"
    shared.mkdir(exist_ok=True)

    def build(name, command, content, *options, expect=0):
        out = shared / name
        with FileLock(shared / f"{name}.lock"):
            if not out.exists():
                folder = content(tmp_path_factory.mktemp("content")) if callable(content) else content
                # In a process of its own, since Playwright's threads may be running in this one.
                process = spawn(command, folder, "--out", out, *options)
                output, _ = process.communicate()
                assert process.returncode == expect, output
        return out

    return build


@pytest.fixture(scope="session")
def site(built):
    return built("sample", "build", SAMPLE)


@pytest.fixture(scope="session")
def single_file(built):
    return built("sample.html", "build", SAMPLE, "--single-file")


@pytest.fixture(scope="session")
def odd_site(built):
    """What the sample lacks: every kind of cell, an unreadable file, awkward trace keys and hostile text."""
    return built("odd", "build", _odd_content, "--period", "last-30-days", expect=3)


def _odd_content(folder):
    def write(name, text):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")

    def report(day, *items, system="Alder", key="ALDER", **more):
        items = [{"id": f"I{at}", "name": "Gas", "group": "G"} | item for at, item in enumerate(items)]
        record = {"name": f"INTEGRATION_{key}", "system": system, "ondate": day, "items": items} | more
        write(f"deliveries/INTEGRATION_{key}_{day}.json", json.dumps(record))

    write("site.toml", 'title = "Odd"\ntimezone = "UTC"\nas_of = 2026-11-05\n')
    sent = {"state": "complete", "status": "sent"}
    for day in (1, 2, 5, 6, 7, 8, 9, 12, 13, 14, 15, 16, 19, 20, 21, 22, 23, 26):
        report(f"2026-10-{day:02}", sent)
    write("deliveries/INTEGRATION_ALDER_2026-10-28.json", '{"items": [')
    report("2026-10-29", {"state": "skipped", "optional": True})
    report("2026-10-30", sent, {"state": "waiting"})
    report("2026-11-02", sent, sent, sent, {"state": "failed", "message": "=1+1"})
    report("2026-11-03", sent, cutoff={"time": "09:00", "checked": "2026-11-03T09:00:00Z", "ok": False})
    nasty = {"name": HOSTILE, "groupName": HOSTILE, "message": HOSTILE}
    report("2026-11-04", nasty | {"state": "failed"}, nasty | {"state": HOSTILE}, system=HOSTILE, key="BIRCH")

    times = {"creationTimestamp": "2026-11-04T10:00:00Z", "completionTimestamp": "2026-11-04T10:00:01Z"}
    logic = {"name": HOSTILE, "status": "Complete", "logs": [{"level": '"><b>', "message": HOSTILE}]}
    task = {"taskId": "t", "status": "Complete", "dataProcess": {"name": HOSTILE}, "logics": [logic]}
    metadata = {"executionId": "odd", "triggerId": HOSTILE, "status": HOSTILE} | times
    write("executions/odd.json", json.dumps({"_metadata": metadata, "tasks": [task]}))

    with (SAMPLE / "flow-events/sandbox/trial-2026-11-04.csv").open(encoding="utf-8-sig") as sample:
        columns = next(csv.reader(sample))
    write("flow-events/production/events.csv", "")
    with (folder / "flow-events/production/events.csv").open("w", encoding="utf-8", newline="") as stream:
        rows = csv.DictWriter(stream, columns)
        rows.writeheader()
        event = {"time": 1793805603000, "timeTaken": 5, "_flowJobId": "run", "_exportId": "step", "oIndex": 0}
        # Enough keys for the index to have several files.
        rows.writerows(event | {"traceKey": f"K{number}", "type": "export"} for number in range(9000))
        for number, key in enumerate(ODD_KEYS):
            rows.writerow(event | {"traceKey": key, "type": "error", "code": f"E{number}", "message": HOSTILE})
        rows.writerow(event | {"traceKey": "K0", "type": HOSTILE})
    return folder
