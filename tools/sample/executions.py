"""Execution results: the routine ones by month, and each notable one in a file of its own."""

import base64
import uuid
from dataclasses import dataclass
from datetime import date, timedelta

from tools.sample.common import DAYS, WORKING_DAYS, as_json, at, later, monthly_json_lines, stamp

TIME_LIMIT = timedelta(seconds=180)


def uuid_of(name):
    return str(uuid.uuid5(uuid.NAMESPACE_URL, f"https://loc.example.com/{name}"))


@dataclass(frozen=True)
class Trigger:
    name: str
    type: str
    usual_ms: int
    processes: dict[str, tuple[str, ...]]
    """The logics of each data process; a process makes one task."""

    @property
    def id(self):
        return str(uuid.UUID(int=0)) if self.name == "Manual" else uuid_of(self.name)


PRICING = {"Price deal": ("parse-request", "price-legs", "build-reply")}
VALUATION = Trigger(
    "Nightly valuation", "ScheduledJob", 9000,
    {"Value positions": ("read-positions", "mark-to-market"), "Publish results": ("sum-by-book", "write-report")},
)  # fmt: skip
QUOTE = Trigger("Price a deal", "ApiRoute", 250, PRICING)
METERS = Trigger("Meter readings", "Subscriber", 2200, {"Load readings": ("fetch-file", "check-readings", "store")})
REBUILD = Trigger("Rebuild forward curves", "ApiRoute", 21000, {"Build curves": ("read-quotes", "fit-curves")})
MANUAL = Trigger("Manual", "ApiRoute", 250, PRICING)
NAMED_TRIGGERS = (VALUATION, QUOTE, METERS, REBUILD)


@dataclass(frozen=True)
class Fault:
    logic: str
    status: str
    message: str


SLOW_HOST = Fault("fetch-file", "Timeout", "No answer from meters.example.com after 180 seconds")
BAD_READING = Fault(
    "check-readings", "Complete with Error", "Meter 20417 has 50 half-hours for 2026-10-25, expected 48"
)
BAD_RELEASE = Fault("check-readings", "System Error", "SyntaxError: unexpected token at line 41")
HANG = Fault("mark-to-market", "In Progress", "Waiting for a lock on the position store")
PLANTED = {
    (METERS.name, date(2026, 10, 26)): ("Hq4nVd0sTzK8mBw2LxYe7A", BAD_READING),
    (METERS.name, date(2026, 10, 27)): ("p9RcJ3uWQf6ZtN1aGk5vXg", BAD_RELEASE),
    (METERS.name, date(2026, 10, 30)): ("Tm2yE8bKRo7DhS4jVc0qLw", SLOW_HOST),
    (METERS.name, date(2026, 11, 4)): ("c6XfA1gPSu9WnZ3rMd8kBQ", SLOW_HOST),
    (VALUATION.name, date(2026, 11, 3)): ("Zs7LwQ5eTi2CvH9xUb4nFA", HANG),
    (REBUILD.name, date(2026, 10, 30)): ("Ry3kD6tMQa8JpE1oWg7hNw", None),
}


def new_id(rng):
    return base64.urlsafe_b64encode(rng.randbytes(16)).decode().rstrip("=")


def precise(moment):
    return stamp(moment, "microseconds")


def timed(status, start, end):
    ending = {} if status == "In Progress" else {"completionTimestamp": precise(end)}
    return {"status": status, "creationTimestamp": precise(start)} | ending


def identity(name):
    return {"name": name, "pid": uuid_of(name), "revision": len(name) % 5 + 1}


def log_line(moment, level, message):
    return {"time": precise(moment), "level": level, "message": message}


def task(rng, process, logic_names, start, usual_ms, fault):
    """The task's record, and the moment it ends."""
    status, moment, logics = "Complete", start, []
    for name in logic_names:
        if status in ("Timeout", "System Error", "In Progress"):
            logics.append(identity(name) | {"status": "Not Execute", "logs": []})
            continue
        begun, own_status = moment, "Complete"
        moment += timedelta(milliseconds=rng.randrange(usual_ms // 2, usual_ms * 3 // 2))
        logs = [log_line(moment, "Info", f"Handled {rng.randrange(4, 900)} records")]
        if fault and fault.logic == name:
            status = own_status = fault.status
            moment = start + TIME_LIMIT if status == "Timeout" else moment
            level = "Warn" if status == "In Progress" else "Error"
            logs = [log_line(begun, "Info", f"Starting {name}"), log_line(moment, level, fault.message)]
        logics.append(identity(name) | timed(own_status, begun, moment) | {"logs": logs})
    record = {"taskId": new_id(rng), **timed(status, start, moment), "dataProcess": identity(process), "logics": logics}
    return record | ({"result": {"status": "ok"}} if status == "Complete" else {}), moment


def execution(rng, trigger, start, execution_id, fault):
    tasks, end = [], start
    for process, logic_names in trigger.processes.items():
        if not tasks or tasks[-1]["status"] == "Complete":
            record, end = task(rng, process, logic_names, end, trigger.usual_ms, fault)
            tasks.append(record)
    last = tasks[-1]
    status = "Error" if last["status"].endswith("Error") else last["status"]
    metadata = {"executionId": execution_id, "triggerType": trigger.type, "triggerId": trigger.id}
    metadata |= timed(status, start, end)
    if status in ("Error", "Timeout"):
        metadata["errors"] = [{"executionId": execution_id, "taskId": last["taskId"], "message": fault.message}]
    record = {"_metadata": metadata, "data": last.get("result"), "tasks": tasks}
    if trigger.type == "ApiRoute":
        return {"_status": 200, **record, "payload": {"market": rng.choice(["NBP", "TTF", "THE"]), "period": "Q1-27"}}
    return record


def schedule(rng, day):
    yield METERS, later(rng, at(day, "05:10"), 40)
    if day in WORKING_DAYS:
        for clock in ("09:20", "11:35", "14:50")[: rng.randint(1, 3)]:
            yield QUOTE, later(rng, at(day, clock), 120)
        if day.weekday() == 4:
            yield REBUILD, later(rng, at(day, "17:10"), 30)
        if day.day == 15:
            yield MANUAL, later(rng, at(day, "17:45"), 20)
        yield VALUATION, at(day, "21:00")


def early_reply(record):
    """What an asynchronous route answers before its tasks have run."""
    metadata = {key: value for key, value in record["_metadata"].items() if key != "completionTimestamp"}
    return {"_status": 202, "_metadata": metadata | {"status": "In Progress"}, "data": None}


def take_log(record, logic_name):
    """Moves one logic's log out of the result, into a file as the platform's download gives it."""
    (only_task,) = record["tasks"]
    lines = next(logic for logic in only_task["logics"] if logic["name"] == logic_name).pop("logs")
    text = "".join(f"{line['time'][:-1]}000Z\t{line['level']}\tplaintext\t{line['message']}\n" for line in lines)
    return f"executions/{record['_metadata']['executionId']}/{only_task['taskId']}/{logic_name}.log", text.encode()


def files(rng):
    routine = []
    for day in DAYS:
        for trigger, start in schedule(rng, day):
            planted_id, fault = PLANTED.get((trigger.name, day), (None, None))
            record = execution(rng, trigger, start, planted_id or new_id(rng), fault)
            if fault is BAD_READING:
                yield take_log(record, fault.logic)
            if fault:
                yield f"executions/{planted_id}.json", as_json(record)
                continue
            if planted_id:
                yield f"executions/{planted_id}-reply.json", as_json(early_reply(record))
            routine.append((day, record))
    yield from monthly_json_lines("executions/", routine)
