"""Small content folders, written record by record."""

import csv
import io
import json
from datetime import date, datetime, timedelta

from benchmarks.workload import COLUMNS
from tests.commands import figures, run

AS_OF = date(2026, 11, 5)
EVENT_HEADERS = tuple(name for name in COLUMNS if name != "_flowId")
STATES = {
    "sent": {"state": "complete"},
    "waiting": {"state": "sent"},
    "failed": {"state": "failed"},
    "held back": {"state": "failed", "held": True},
    "no data": {"state": "missing"},
    "skipped": {"state": "skipped"},
    "not available": {"state": "skipped", "optional": True},
}


def weekdays(first, last):
    first, last = date.fromisoformat(first), date.fromisoformat(last)
    days = (first + timedelta(offset) for offset in range((last - first).days + 1))
    return [str(day) for day in days if day.weekday() < 5]


def milliseconds(moment):
    return round(datetime.fromisoformat(moment).timestamp() * 1000)


def item(status, name="Base", group="G", **fields):
    return {"id": name.upper(), "name": name, "group": group, **STATES.get(status, {"state": status}), **fields}


def event(time, **fields):
    usual = {"traceKey": "K", "type": "import", "timeTaken": 10, "_flowJobId": "job", "_importId": "step"}
    return usual | {"time": milliseconds(time) if isinstance(time, str) else time} | fields


def correction(status, item="CURVE", ondate="2026-10-01", **fields):
    return {"key": f"{item}|{ondate}", "status": status, "received": "2026-11-02T08:00:00Z"} | fields


def execution(identifier, status="Complete", created="2026-11-03T10:00:00Z", completed=None, errors=(), **fields):
    metadata = {"executionId": identifier, "triggerType": "ApiRoute", "triggerId": "t-1", "status": status}
    metadata |= {"creationTimestamp": created, "errors": [{"message": message} for message in errors]}
    if status != "In Progress":
        metadata["completionTimestamp"] = completed or created
    return {"_metadata": metadata, **fields}


def read_csv(path):
    return list(csv.DictReader(io.StringIO(path.read_bytes().decode("utf-8-sig"), newline="")))


class Content:
    def __init__(self, folder):
        self.path, self.site = folder / "content", folder / "site"
        self.settings()

    def write(self, name, value):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes((value if isinstance(value, str) else json.dumps(value)).encode())
        return path

    def settings(self, extra="", zone="Europe/London"):
        self.write("site.toml", f'timezone = "{zone}"\nas_of = {AS_OF}\n{extra}')

    def report(self, day, *items, system="Alpha", file=None, **fields):
        """An item is a record, or just a status."""
        name = f"INTEGRATION_{system.upper()}"
        records = [item(each, f"Item {at}") if isinstance(each, str) else each for at, each in enumerate(items)]
        data = {"name": name, "system": system, "ondate": day, "updated": f"{day}T08:00:00Z", "items": records}
        return self.write(f"deliveries/{file or f'{name}_{day}.json'}", {"ondate": day, "data": data | fields})

    def healthy(self, first="2026-09-01", last="2026-11-05", skip=(), **fields):
        for day in weekdays(first, last):
            if day not in skip:
                self.report(day, "sent", "sent", **fields)

    def groups(self, **systems):
        records = [
            {"_id": group, "integration": {"system": system, "report": system.upper()}}
            for group, system in systems.items()
        ]
        self.write("groups.json", records)

    def log(self, day, *entries, group="G", **fields):
        data = {"group": group, "updated": f"{day}T20:00:00Z", "entries": entries} | fields
        return self.write(f"corrections/INTEGRATION_CORRECTIONS_{group}_{day}.json", {"ondate": day, "data": data})

    def events(self, name, rows, environment="production"):
        columns = [*EVENT_HEADERS, *(["_flowId"] if any("_flowId" in row for row in rows) else [])]
        writer = csv.DictWriter(text := io.StringIO(), columns)
        writer.writeheader()
        writer.writerows(rows)
        return self.write(f"flow-events/{environment}/{name}", text.getvalue())

    def executions(self, *records, name="results.jsonl"):
        return self.write(f"executions/{name}", "".join(json.dumps(record) + "\n" for record in records))

    def figures(self, *arguments):
        return figures(self.path, *arguments)

    def findings(self, *arguments):
        return [finding["text"] for finding in self.figures(*arguments)["findings"]]

    def build(self, *arguments, expect=0):
        chosen = {"--period", "--from"}.intersection(arguments)
        period = [] if chosen else ["--period", "last-30-days"]
        return run("build", self.path, "--out", self.site, *period, *arguments, expect=expect)

    def table(self, name):
        return read_csv(self.site / "last-30-days" / f"{name}.csv")

    def page(self, name):
        return (self.site / name).read_text()
