"""A small content folder with one clean file of every kind, and ways to read it."""

import csv
import io
import json

import openpyxl

from generator.reading.discovery import Finder
from generator.reading.reader import read_file
from generator.records.events import EventRows
from generator.settings import Settings
from generator.sources import read_records
from tests.builders import EVENT_HEADERS
from tests.commands import run, tree

WEEK = ("--from", "2026-11-02", "--to", "2026-11-08", "--as-of", "2026-11-09")
MESSAGE = 'Zürich said "no", twice; £5\nand a second line'
NOON = 1793707200123
"""Just after 12:00 UTC on 3 November 2026."""

DAILY = "deliveries/daily.json"
DELIVERIES = "deliveries/table.csv"
LOG = "corrections/log.json"
CORRECTIONS = "corrections/table.csv"
EVENTS = "flow-events/production/events.csv"
DOWNLOAD = "flow-events/production/events.download.json"
FLOWS = "flow-events/production/flows.json"
EXECUTIONS = "executions/results.json"
SAVED_LOG = "executions/E1/T1/check.log"
NOTE = "notes/upgrade.md"


def daily_report(day="2026-11-03", state="failed"):
    shared = {"group": "GAS", "groupName": "Gaz à Paris", "time": f"{day}T06:40:00Z", "held": False, "optional": ""}
    items = [
        {"key": "GAS|PEG", "id": "PEG", "name": "PEG", "state": "complete", **shared},
        {"key": "GAS|TTF", "name": "TTF", "state": state, "message": MESSAGE, **shared},
    ]
    cutoff = {"time": "08:00", "checked": f"{day}T08:00:05Z", "ok": False, "rechecked": None, "resolved": ""}
    data = {"name": "INTEGRATION_GAS", "system": "Dealspan", "systemId": "INTEGRATION.DEALSPAN", "ondate": day}
    data |= {"updated": f"{day}T08:30:00Z", "items": items, "cutoff": cutoff}
    return {"_id": f"INTEGRATION_GAS:{day}", "ondate": day, "data": data}


def corrections_log(day="2026-11-03"):
    entry = {"key": "PEG|2026-11-02", "id": "PEG", "ondate": "2026-11-02", "change": "£3 to £4", "changes": 2}
    entry |= {"received": f"{day}T09:00:00Z", "status": "sent", "sent": f"{day}T09:15:00Z", "message": ""}
    data = {"group": "GAS", "updated": f"{day}T18:00:00Z", "datasets": ["PEG"], "entries": [entry]}
    return {"_id": f"INTEGRATION_CORRECTIONS_GAS:{day}", "ondate": day, "data": data}


def execution(name="E1", day="2026-11-03"):
    times = {"creationTimestamp": f"{day}T05:00:00Z", "completionTimestamp": f"{day}T05:00:02Z"}
    logs = [{"time": f"{day}T05:00:01Z", "level": "Info", "message": "Début"}]
    logic = {"name": "check", "pid": "L1", "revision": 2, "status": "Complete with Error", "logs": logs, **times}
    process = {"name": "Load", "pid": "P1", "revision": 4}
    task = {"taskId": "T1", "status": "Error", "dataProcess": process, "result": {"n": 1}, "logics": [logic], **times}
    metadata = {"executionId": name, "triggerType": "ApiRoute", "triggerId": "R1", "status": "Error", **times}
    metadata["errors"] = [{"taskId": "T1", "message": MESSAGE}]
    return {"_metadata": metadata, "data": None, "payload": {"a": [1]}, "tasks": [task]}


def download(start="2026-11-03", end="2026-11-04"):
    times = {"startTime": f"{start}T00:00:00Z", "endTime": f"{end}T00:00:00Z", "completedAt": f"{end}T00:05:00Z"}
    outcome = {"status": "completed", "reportGenerationErrors": [], "file": "events.csv"}
    return {"_id": "D1", "_integrationId": "I1", "_flowIds": ["F1"], **times, **outcome}


def event(key, time=NOON, kind="export", **others):
    row = {"traceKey": key, "time": time, "type": kind, "timeTaken": 1250, "_flowJobId": "J1", "_exportId": "X1"}
    return [str((row | {"oIndex": 0} | others).get(name, "")) for name in EVENT_HEADERS]


_LINK = {"systemId": "INTEGRATION.DEALSPAN", "system": "Dealspan", "report": "GAS", "corrections": {"mode": "send"}}
RECORDS = {
    "groups.json": [{"_id": "GAS", "name": "Gaz à Paris", "integration": _LINK}, {"_id": "UNUSED"}],
    DAILY: [daily_report(), daily_report("2026-11-04", "complete")],
    LOG: [corrections_log(), corrections_log("2026-11-04")],
    FLOWS: [
        {"_id": "F1", "name": "Dépôts", "_integrationId": "I1", "pageGenerators": [{"_exportId": "X1"}]},
        {"_id": "I1", "name": "Back office", "_parentId": None, "lastModified": "2026-01-01T00:00:00Z"},
    ],
    DOWNLOAD: [download()],
    EXECUTIONS: [execution(), execution("E2")],
}
TABLES = {
    DELIVERIES: [
        ["system", "group", "ondate", "item", "status", "message", "time", "cutoff"],
        ["Léger", "FX rates", "2026-11-03", "EUR close", "sent", "", "2026-11-03T05:10:00Z", "met"],
        ["Léger", "FX rates", "2026-11-03", "GBP close", "held back", MESSAGE, "", "met"],
        ["Léger", "FX rates", "2026-11-04", "EUR close", "sent", "", "2026-11-04T17:10:00Z", "missed"],
    ],
    CORRECTIONS: [
        ["group", "day", "id", "ondate", "changes", "received", "status", "message"],
        ["FX rates", "2026-11-04", "EUR close", "2026-11-03", "1", "2026-11-04T10:00:00Z", "failed", MESSAGE],
        ["FX rates", "2026-11-05", "GBP close", "2026-11-03", "12", "2026-11-05T10:00:00Z", "to send", ""],
    ],
    EVENTS: [
        list(EVENT_HEADERS),
        event("000123"),
        event("NA", NOON + 1000, "error", code="REFUSED", message=MESSAGE),
        event("", NOON + 2000, "ignore"),
    ],
}
TEXTS = {
    "site.toml": 'title = "Énergie £"\nshow_payloads = true\n\n[flow_events]\nregion = "eu"\n',
    NOTE: '+++\ndate = 2026-11-03\nsystem = "Léger"\n+++\nA **mise à jour**.\n',
    SAVED_LOG: "2026-11-03T05:00:01.500000000Z\tError\tplaintext\tMètre £ failed\n  at line 3\n",
}


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n", **dialect).writerows(rows)
    return text.getvalue()


def as_json(value, **options):
    return json.dumps(value, **{"ensure_ascii": False, "indent": 1} | options) + "\n"


def as_lines(records):
    return "".join(as_json(record, indent=None) for record in records)


def as_xlsx(*sheets):
    workbook, data = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = workbook.create_sheet()
        for row in rows:
            sheet.append(row)
    workbook.save(data)
    return data.getvalue()


CLEAN = {name: as_json(records) for name, records in RECORDS.items()}
CLEAN |= {name: as_csv(rows) for name, rows in TABLES.items()} | TEXTS


def write(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return folder


def built(content, site, expect=0):
    run("build", content, "--out", site, *WEEK, expect=expect)
    return tree(site)


def read(folder, name, data, **settings):
    """The records of one file, and its faults or None."""
    (file,) = Finder(write(folder, {name: data}), ()).files(name)
    result = read_file(file, Settings(**settings), _plain_records)
    return result.records, result.faults


def _plain_records(scan):
    for record in read_records(scan):
        yield from record.table.sort_by("time").to_pylist() if isinstance(record, EventRows) else [record]
