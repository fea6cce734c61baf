"""Write a content folder and the figures it must give.

The figures are counted while the data is made, from the truth, never by reading
the files back, so they owe nothing to any reader.

usage: workload.py DIR SIZE SEED   ->  DIR/content/, DIR/expected.json
"""

import csv
import json
import random
import statistics
import sys
from collections import Counter
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

ZONE = ZoneInfo("Europe/London")
LAST = date(2026, 11, 5)  # every period holds the clock change of 25 October
SIZES = {  # days, reports, items a report, corrections, events and executions a day
    "tiny": (14, 2, 6, 3, 60, 4),
    "month": (30, 3, 20, 5, 1_000, 10),
    "quarter": (90, 10, 110, 25, 5_500, 55),
    "year": (400, 20, 250, 60, 12_500, 125),
}
ITEM = {  # status: state, status text, message
    "sent": ("complete", "sent", ""),
    "waiting": ("sent", "sent", ""),
    "failed": ("failed", "failed", 'Request failed: status 50{n}, "try later"'),
    "no_data": ("missing", "missing", "No curve for {day}"),
    "held_back": ("failed", "held back by validation", "Not validated for {day}"),
    "skipped": ("skipped", "skipped", "Dry run"),
    "not_available": ("skipped", "not available", ""),
}
CORRECTION = {
    "waiting for approval": "waiting_for_approval",
    "to send": "to_send",
    "approved, to send": "to_send",
    "sent": "sent",
    "failed": "failed",
    "ignored": "ignored",
    "skipped": "skipped",
    "too old": "too_old",
}
OPEN = ["waiting for approval", "to send", "approved, to send", "failed"]
COLUMNS = [
    "traceKey",
    "time",
    "type",
    "timeTaken",
    "_flowJobId",
    "_flowId",
    "_exportId",
    "_importId",
    "oIndex",
    "_connectionId",
    "retryDataKey",
    "exportDataURI",
    "importDataURI",
    "exportField",
    "importField",
    "source",
    "code",
    "message",
    "legacyId",
    "classification",
    "reqAndResKey",
]
ERRORS = [
    ("application", "INVALID_KEY_OR_REF", "Invalid item reference {n} for subsidiary <NULL>.", "value"),
    ("connection", "429", 'Too many requests: {{"retry": {n},\n "scope": "orders"}}', "rate_limit"),
    ("lookup", "NA", "Kunde Müller-{n} nicht gefunden", "missing"),
]


def stamp(moment):
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def midnight(day):
    return datetime(day.year, day.month, day.day, tzinfo=ZONE).astimezone(UTC)


def save(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value, ensure_ascii=False), encoding="utf-8")


def daily_report(rng, key, day, statuses, late):
    nine = datetime(day.year, day.month, day.day, 9, tzinfo=ZONE)
    at = nine + timedelta(minutes=rng.randrange(5, 60) if late else -rng.randrange(30, 120))
    items = []
    for i, status in enumerate(statuses):
        state, text, message = ITEM[status]
        group, item = f"{key}_G{i % 3}", f"HV.POWER.Z{i}:BASE"
        items.append(
            {
                "key": f"{group}|{item}",
                "id": item,
                "name": f"Zone {i} base",
                "group": group,
                "groupName": f"{key.title()} curves {i % 3}",
                "kind": "curve",
                "row": f"Z{i % 5}",
                "column": "POWER",
                "identity": f"M.Z{i}.F",
                "state": state,
                "status": text,
                "message": message.format(day=day, n=i % 4),
                "ondate": str(day),
                "time": stamp(at),
                "received": "",
                "optional": status == "not_available",
                "validation": "",
                "held": status == "held_back",
                "preview": "",
                "corrected": "",
                "correction": "",
            }
        )
    data = {
        "name": f"INTEGRATION_{key}",
        "system": key.title(),
        "systemId": f"INTEGRATION.{key}",
        "ondate": str(day),
        "updated": stamp(at),
        "items": items,
    }
    return {"_id": f"INTEGRATION_{key}:{day}", "ondate": str(day), "data": data}


def deliveries(rng, root, days, period, reports, size):
    total = Counter()
    for r in range(reports):
        key = f"SYS{r}"
        for day in days:
            if day.weekday() > 4 or rng.random() < 0.02:
                continue
            mood = rng.choices(["good", "slow", "bad", "holiday"], [60, 12, 24, 4])[0]
            odd = {"good": ["not_available"], "slow": ["waiting", "skipped"], "bad": list(ITEM)[1:]}.get(mood)
            rate = max(0.04, 2 / size)
            statuses = (
                [rng.choice(odd) if rng.random() < rate else "sent" for _ in range(size)]
                if odd
                else ["not_available"] * size
            )
            count = Counter(statuses)
            expected = size - count["not_available"]
            late = expected > 0 and rng.random() < 0.05
            report = daily_report(rng, key, day, statuses, late)
            missed = None
            if r % 2 == 0:
                missed = late or count["sent"] < expected
                report["data"]["cutoff"] = {
                    "ondate": str(day),
                    "time": "09:00",
                    "ok": not missed,
                    "checked": stamp(datetime(day.year, day.month, day.day, 9, tzinfo=ZONE)),
                    "count": int(missed),
                    "problems": ["1 item not sent"] * missed,
                }
                if missed and count["sent"] == expected:
                    report["data"]["cutoff"]["resolved"] = report["data"]["updated"]
            save(root / "deliveries" / f"INTEGRATION_{key}_{day}.json", report)
            if day in period:
                total.update(count)
                total.update(
                    report_days=1,
                    items=size,
                    expected=expected,
                    days_all_sent=int(0 < expected == count["sent"]),
                    cutoff_checked=int(missed is not None),
                    cutoff_missed=int(bool(missed)),
                )
    names = ["report_days", "items", "expected", *ITEM, "days_all_sent", "cutoff_checked", "cutoff_missed"]
    return {name: total[name] for name in names}


def corrections(rng, root, days, period, reports, rate):
    groups = [f"SYS{r}_G0" for r in range(min(reports, 5))]
    latest, carried = {}, {group: {} for group in groups}
    for day in days:
        logs = {group: {} for group in groups}
        for group in groups:
            for key, entry in carried[group].items():
                logs[group][key] = dict(entry, status=rng.choice([entry["status"], "sent", "ignored", "too old"]))
        for _ in range(rate):
            item, ondate = f"HV.POWER.Z{rng.randrange(40)}:BASE", day - timedelta(rng.randrange(1, 60))
            logs[rng.choice(groups)].setdefault(
                f"{item}|{ondate}",
                {
                    "key": f"{item}|{ondate}",
                    "id": item,
                    "ondate": str(ondate),
                    "change": "M01 41.20 to 41.75",
                    "changes": rng.randint(1, 4),
                    "status": rng.choice(list(CORRECTION)),
                    "message": "",
                    "received": stamp(midnight(day) + timedelta(seconds=rng.randrange(36_000))),
                },
            )
        for group, log in logs.items():
            for key, entry in log.items():
                if entry["status"] == "sent":
                    entry["sent"] = stamp(midnight(day) + timedelta(seconds=36_000 + rng.randrange(3_600)))
                if day in period:
                    latest[group, key] = entry
            carried[group] = {key: entry for key, entry in log.items() if entry["status"] in OPEN}
            name = f"INTEGRATION_CORRECTIONS_{group}"
            save(
                root / "corrections" / f"{name}_{day}.json",
                {
                    "_id": f"{name}:{day}",
                    "ondate": str(day),
                    "data": {
                        "group": group,
                        "updated": stamp(midnight(day) + timedelta(hours=20)),
                        "datasets": ["HV.POWER"],
                        "entries": list(log.values()),
                    },
                },
            )
    save(
        root / "groups.json",
        [
            {
                "_id": f"SYS{r}_G{g}",
                "name": f"Sys{r} curves {g}",
                "integration": {
                    "systemId": f"INTEGRATION.SYS{r}",
                    "system": f"Sys{r}",
                    "report": f"SYS{r}",
                    **({"corrections": {"mode": ["approve", "send"][r % 2]}} if f"SYS{r}_G{g}" in groups else {}),
                },
            }
            for r in range(reports)
            for g in range(3)
        ],
    )
    count = Counter(CORRECTION[entry["status"]] for entry in latest.values())
    took = [
        (datetime.fromisoformat(e["sent"]) - datetime.fromisoformat(e["received"])).total_seconds()
        for e in latest.values()
        if e["status"] == "sent"
    ]
    return {
        "corrections": len(latest),
        **{name: count[name] for name in CORRECTION.values()},
        "took_median_s": statistics.median(took) if took else None,
    }


def events_of_day(rng, day, flows, rate):
    rows, start = [], int(midnight(day).timestamp() * 1000)
    length = int(midnight(day + timedelta(1)).timestamp() * 1000) - start
    while len(rows) < rate:
        flow, export, target, connection = rng.choice(flows)
        job, at = f"{rng.getrandbits(96):024x}", start + rng.randrange(length - 60_000)
        for _ in range(rng.randint(1, max(2, min(150, rate // 12)))):
            at += rng.randrange(1, 300)
            key = rng.choice(["", "NA", "000123"]) if rng.random() < 0.01 else f"SO-{rng.randrange(10**8):08}"
            row = [key, at, "export", rng.randrange(5, 400), job, flow, export, "", 0, connection] + [""] * 11
            rows += [row] * (2 if key == "" else 1)  # two keyless records in one millisecond are two events
            kind = rng.choices(["import", "lookup", "ignore", "error"], [88, 6, 3, 3])[0]
            row = [key, at + 90, kind, int(rng.lognormvariate(5, 1)), job, flow, "", target, 1, connection] + [""] * 11
            if kind == "lookup":
                row[6:8] = export, ""
            if kind == "error":
                source, code, message, label = rng.choice(ERRORS)
                row[10], row[11] = f"{rng.getrandbits(128):032x}", f"https://shop.example.com/orders/{key}"
                row[15:18], row[19] = [source, code, message.format(n=rng.randrange(900))], label
            rows.append(row)
    return sorted(rows, key=lambda row: row[1])


def flow_events(rng, root, days, period, environment, rate):
    flows = [[f"{rng.getrandbits(96):024x}" for _ in range(4)] for _ in range(12)]
    folder = root / "flow-events" / environment
    save(folder / "integrations.json", [{"_id": "a" * 24, "name": "Shop to ERP"}])
    save(
        folder / "flows.json",
        [
            {
                "_id": f[0],
                "name": f"Orders {i}",
                "_integrationId": "a" * 24,
                "pageGenerators": [{"_exportId": f[1]}],
                "pageProcessors": [{"type": "import", "_importId": f[2]}],
            }
            for i, f in enumerate(flows)
        ],
    )
    for column, kind in enumerate(["exports", "imports", "connections"], 1):
        save(
            folder / f"{kind}.json",
            [{"_id": f[column], "name": f"{kind[:-1].title()} {i}"} for i, f in enumerate(flows)],
        )
    kinds, jobs, taken, tail = Counter(), set(), [], []
    for n in range(0, len(days), 2):  # each download starts with the last quarter-day of the one before
        rows = list(tail)
        for day in days[n : n + 2]:
            fresh = events_of_day(rng, day, flows, rate)
            rows += fresh
            if day in period:
                kinds.update(row[2] for row in fresh)
                jobs.update(row[4] for row in fresh)
                taken += [row[3] for row in fresh]
        tail = [row for row in fresh if row[1] >= fresh[len(fresh) * 3 // 4][1]]
        with (folder / f"report-{days[n]}.csv").open("w", newline="", encoding="utf-8") as out:
            csv.writer(out, lineterminator="\n").writerows([COLUMNS, *rows])
    return {
        "events": kinds.total(),
        "runs": len(jobs),
        "errors": kinds["error"],
        "ignored": kinds["ignore"],
        "time_taken_median_ms": statistics.median(taken),
    }


def executions(rng, root, days, period, rate):
    count, folder = Counter(), root / "executions"
    folder.mkdir()
    for day in days:
        lines = []
        for _ in range(rate):
            at = midnight(day) + timedelta(seconds=rng.randrange(80_000))
            outcome = rng.choices(["complete", "in_progress", "timeout", "execution_error"], [80, 4, 4, 12])[0]
            text = {
                "complete": ["Complete", "success"],
                "in_progress": ["In Progress"],
                "timeout": ["Timeout"],
                "execution_error": ["Error", "Execution Error"],
            }[outcome]
            meta = {
                "executionId": "".join(rng.choices("abcdefXYZ0123456789-_", k=22)),
                "triggerType": "ApiRoute",
                "triggerId": f"00000000-0000-0000-0000-00000000000{rng.randrange(1, 6)}",
                "creationTimestamp": stamp(at),
                "status": "In Progress",
            }
            record = {"_status": 202, "_metadata": meta}
            if outcome != "in_progress":
                early = [record] * (rng.random() < 0.1)  # the reply of an asynchronous route, saved too
                done = at + timedelta(seconds=180 if outcome == "timeout" else rng.uniform(0.1, 9))
                status = rng.choice(text)
                log = [{"time": stamp(at), "level": "Info", "message": f"row {n} read"} for n in range(3)]
                task_status = {"execution_error": "Complete with Error", "timeout": "Timeout"}.get(outcome, "Complete")
                record = {
                    "_status": 200,
                    "_metadata": dict(meta, status=status, completionTimestamp=stamp(done)),
                    "data": {"status": "ok"},
                    "tasks": [
                        {
                            "taskId": meta["executionId"][::-1],
                            "status": task_status,
                            "dataProcess": {"name": "Load orders", "pid": "p-1", "revision": 3},
                            "logics": [{"name": "read", "pid": "l-1", "status": task_status, "logs": log}],
                        }
                    ],
                }
                lines += early
            lines.append(record)
            if day in period:
                count.update(["executions", outcome])
        rng.shuffle(lines)
        (folder / f"{day}.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    return {name: count[name] for name in ["executions", "complete", "in_progress", "timeout", "execution_error"]}


def main(target, size, seed):
    length, reports, items, fixes, events, runs = SIZES[size]
    rng, root = random.Random(f"{size}{seed}"), Path(target) / "content"
    days = [LAST + timedelta(n) for n in range(-length - 1, 3)]
    period = set(days[2:-2])
    root.mkdir(parents=True)
    (root / "site.toml").write_text(f'title = "Harbourview Energy"\ntimezone = "{ZONE.key}"\nas_of = {LAST}\n')
    expected = {
        "period": {"first": str(min(period)), "last": str(max(period))},
        "complete": True,
        "deliveries": deliveries(rng, root, days, period, reports, items),
        "corrections": corrections(rng, root, days, period, reports, fixes),
        "flow_events": {
            "production": flow_events(rng, root, days, period, "production", events),
            "sandbox": flow_events(rng, root, days, period, "sandbox", 12),
        },
        "executions": executions(rng, root, days, period, runs),
    }
    (Path(target) / "expected.json").write_text(json.dumps(expected, indent=2) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
