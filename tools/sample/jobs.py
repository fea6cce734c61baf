"""Jobs as dbt, Airflow, OpenLineage and a home-made table record them."""

import json
import uuid
from datetime import date, timedelta

from tools.sample.common import (
    DAYS,
    WORKING_DAYS,
    as_csv,
    as_json,
    at,
    later,
    monthly_json_lines,
    packed_if_old,
    stamp,
)

WEEKDAYS = [day for day in DAYS if day.weekday() < 5]

DBT_NODES = {
    "model.positions.stg_deals": 4,
    "test.positions.not_null_stg_deals_book.5c1f0a9d27": 1,
    "model.positions.positions_daily": 40,
    "model.positions.pnl_by_book": 12,
    "model.positions.limits_used": 6,
}
"""With the seconds that each usually takes."""
DBT_FAILS, DBT_SLOWER_FROM, DBT_LINEAGE_FROM = date(2026, 10, 21), date(2026, 10, 7), date(2026, 11, 2)
DBT_ERROR = 'Database Error in model pnl_by_book (models/pnl_by_book.sql)\n  column "book_code" does not exist'

DAGS = {
    "load_market_prices": ("05:30", DAYS, {"fetch_prices": 35, "check_prices": 8, "publish_prices": 15}),
    "settle_invoices": ("07:00", WEEKDAYS, {"match_deals": 70, "post_invoices": 45, "notify_finance": 2}),
}
DAG_LIST = (
    ("archive_ticks", "0 1 * * 0", "Platform"),
    ("load_market_prices", "30 5 * * *", "Market data"),
    ("settle_invoices", "0 7 * * 1-5", "Back office"),
)
SETTLEMENT_FAILS = date(2026, 10, 28)


def new_uuid(rng):
    return str(uuid.UUID(int=rng.getrandbits(128), version=4))


def after(rng, moment, usual_seconds):
    return moment + timedelta(seconds=usual_seconds * rng.uniform(0.9, 1.15))


def precise(moment):
    return stamp(moment, "milliseconds")


def dbt_result(node, day, start, end):
    status, message = ("pass", None) if node.startswith("test") else ("success", "SELECT 1")
    if node.startswith("test") and day.weekday() == 0:
        status, message = "warn", "Got 2 results, configured to warn if != 0"
    if day == DBT_FAILS and node.endswith("pnl_by_book"):
        status, message = "error", DBT_ERROR
    timing = [{"name": "execute", "started_at": precise(start), "completed_at": precise(end)}]
    if day == DBT_FAILS and node.endswith("limits_used"):
        status, message, timing = "skipped", None, []
    return {"unique_id": node, "status": status, "timing": timing, "message": message}


def dbt_invocation(rng, day):
    start = moment = later(rng, at(day, "06:15"), 2)
    results = []
    for node, seconds in DBT_NODES.items():
        is_slower = node.endswith("positions_daily") and day >= DBT_SLOWER_FROM
        begun, moment = moment, after(rng, moment, 95 if is_slower else seconds)
        results.append(dbt_result(node, day, begun, moment))
    metadata = {
        "dbt_schema_version": "https://schemas.getdbt.com/dbt/run-results/v6.json",
        "dbt_version": "1.10.4",
        "invocation_id": new_uuid(rng),
        "invocation_started_at": precise(start),
        "generated_at": precise(moment),
    }
    elapsed = round((moment - start).total_seconds(), 3)
    return {"metadata": metadata, "results": results, "elapsed_time": elapsed, "args": {"which": "build"}}


def lineage_events(job, run_id, start, end, **facets):
    for event_type, time in (("START", start), ("COMPLETE", end)):
        described = {"run": {"runId": run_id, "facets": facets}, "job": {"namespace": "kestrel", "name": job}}
        yield {"eventType": event_type, "eventTime": time, **described, "producer": "https://example.com/lineage"}


def spark_events(rng, day):
    start = moment = later(rng, at(day, "19:00"), 5)
    root = new_uuid(rng)
    parent = {"run": {"runId": root}, "job": {"namespace": "kestrel", "name": "value_at_risk"}}
    for step, seconds in (("simulate_paths", 420), ("write_results", 50)):
        begun, moment = moment, after(rng, moment, seconds)
        yield from lineage_events(
            f"value_at_risk.{step}", new_uuid(rng), precise(begun), precise(moment), parent=parent
        )
    yield from lineage_events("value_at_risk", root, precise(start), precise(moment))


def log_tail(moment, function, error):
    frame = f'  File "/opt/airflow/dags/kestrel.py", line 48, in {function}'
    return f"[{stamp(moment)}] ERROR - Task failed with exception\nTraceback (most recent call last):\n{frame}\n{error}"


def tries_of(task, day):
    """The state of each try, and its error."""
    if task == "fetch_prices" and day.toordinal() % 9 == 0:
        return [("failed", "TimeoutError: prices.example.com did not answer"), ("success", None)]
    if task == "post_invoices" and day == SETTLEMENT_FAILS:
        return [("failed", "LedgerError: the period 2026-10 is locked for posting")] * 2
    if task == "notify_finance" and day == SETTLEMENT_FAILS:
        return [("upstream_failed", None)]
    return [("success", None)]


def dag_run_records(rng, dag, day):
    clock, _, tasks = DAGS[dag]
    slot = at(day, clock)
    run = {"dag_id": dag, "dag_run_id": f"scheduled__{slot.isoformat()}", "run_after": stamp(slot)}
    start = moment = after(rng, slot, 2)
    for task, seconds in tasks.items():
        for number, (state, error) in enumerate(tries_of(task, day), 1):
            has_run = state != "upstream_failed"
            begun, moment = moment, after(rng, moment, seconds if has_run else 0)
            record = run | {"task_id": task, "map_index": -1, "try_number": number if has_run else 0, "state": state}
            record |= {"start_date": precise(begun), "end_date": precise(moment)}
            yield record | {"log_tail": log_tail(moment, task, error)} if error else record
    times = {"start_date": precise(start), "end_date": precise(moment)}
    yield run | {"run_type": "scheduled", "state": "success" if state == "success" else "failed", **times}


def dag_list():
    usual = {"timezone": "Europe/London"}
    return [
        {"dag_id": dag, "is_paused": dag not in DAGS, "timetable_summary": schedule, "owners": [owner], **usual}
        for dag, schedule, owner in DAG_LIST
    ]


def backup_row(rng, day):
    start = later(rng, at(day, "02:00"), 3)
    return {
        "job": "Back up position store",
        "started": stamp(start),
        "ended": stamp(after(rng, start, 600)),
        "status": "OK",
    }


def files(rng):
    events = [(day, event) for day in WORKING_DAYS for event in spark_events(rng, day)]
    for day in WORKING_DAYS:
        record = dbt_invocation(rng, day)
        yield packed_if_old(f"executions/dbt/{day}-run_results.json", json.dumps(record).encode(), day)
        if day >= DBT_LINEAGE_FROM:
            own = record["metadata"]
            times, facet = (own["invocation_started_at"], own["generated_at"]), {"invocation_id": own["invocation_id"]}
            events += [
                (day, each) for each in lineage_events("dbt-run-positions", new_uuid(rng), *times, dbt_run=facet)
            ]
    yield from monthly_json_lines("executions/openlineage/", events)
    records = [
        (day, each) for dag, (_, days, _) in DAGS.items() for day in days for each in dag_run_records(rng, dag, day)
    ]
    yield from monthly_json_lines("executions/airflow/", records)
    yield "executions/airflow/dags.json", as_json({"dags": dag_list()})
    yield "executions/backups.csv", as_csv([backup_row(rng, day) for day in DAYS])
