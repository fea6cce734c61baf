"""Any record of a run gives a site or a named problem, and no order or split of records changes a figure."""

import random
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.builders import Content
from tests.reading.samples import as_json
from tests.reading.test_fuzzing import ODD_TEXT, ODD_VALUE, SCALE, assert_read_or_named, mutated, with_odd_values
from tests.run_builders import at, dag_run, invocation, lineage, lines, node, report_of, runs_of, task_instance

_SCHEDULED = {"run_type": "scheduled", "run_after": at("09:00"), "logical_date": at("09:00")}
_DAG_RUN = {"dagRun": {"dag_id": "orders", "run_id": "r1", **_SCHEDULED}}
RECORDS = {
    "dbt": [invocation(node("a"), node("b", "warn", max_loaded_at_time_ago_in_s=9), invocation_started_at=at("10:00"))],
    "airflow": [
        {"dag_runs": [dag_run("failed", conf={"a": 1}, url="https://example.com/r1", **_SCHEDULED)]},
        task_instance("load", "up_for_retry", log_tail="ValueError: no", loop_iteration={"iteration": 1}),
        task_instance("load", "failed", attempt=2, **_SCHEDULED),
        {
            "dag_id": "orders",
            "is_paused": False,
            "timetable_summary": "0 9 * * *",
            "timezone": "UTC",
            "goneSince": None,
        },
    ],
    "openlineage": [
        lineage("START", "10:00", airflowDagRun=_DAG_RUN),
        lineage(
            "FAIL", "10:01", "a", "orders.load", ("root", "orders"), "No", airflow={"taskInstance": {"try_number": 1}}
        ),
        lineage("FAIL", "10:02", airflowState={"tasksState": {"load": "failed"}}, dbt_run={"invocation_id": "inv-1"}),
    ],
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("runs")


@pytest.mark.parametrize("source", RECORDS)
@settings(max_examples=60 * SCALE)
@given(data=st.data())
def test_damaged_bytes_are_read_or_named(folder, source, data):
    saved = data.draw(st.sampled_from([as_json(RECORDS[source]), lines(*RECORDS[source])])).encode()
    assert_read_or_named(folder / "bytes", "executions/runs.json", data.draw(mutated(saved)))


@pytest.mark.parametrize("source", RECORDS)
@settings(max_examples=15 * SCALE)
@given(data=st.data())
def test_odd_values_beside_sound_records_give_figures_and_pages(folder, source, data):
    content = Content(folder / source)
    content.settings("show_payloads = true")
    for name, records in RECORDS.items():
        content.executions(*records, name=f"{name}.jsonl")
    content.executions(*data.draw(with_odd_values(RECORDS[source], ODD_VALUE | ODD_TEXT)), name="odd.jsonl")
    report = report_of(content)
    (section,) = report.sections(report.context.request.periods[0], None)
    assert section.tabs()
    shown = [branch for page in report.detail_pages() for branch in page.blocks()[0].branches]
    assert len(shown) == section.summary["executions"]


def random_records(rng):
    """Few ids and times, so that records repeat and contradict each other."""

    def time():
        return f"10:0{rng.randrange(4)}"

    airflow, events = [], []
    for _ in range(12):
        state, run = rng.choice(["success", "failed", "running", "skipped"]), rng.choice(["r1", "r2"])
        airflow.append(dag_run(state, time(), time(), run=run))
        airflow.append(task_instance(rng.choice("ab"), state, time(), time(), rng.randrange(3), run=run))
        own, parent = rng.randrange(6), rng.choice([None, (f"u{rng.randrange(6)}", "orders")])
        facets = {"airflowDagRun": {"dagRun": {"dag_id": "orders", "run_id": run}}} if rng.random() < 0.1 else {}
        kind = rng.choice(["START", "COMPLETE", "FAIL", "ABORT", "OTHER"])
        events.append(lineage(kind, time(), f"u{own}", rng.choice("ab"), parent, rng.choice(["", "x", "y"]), **facets))
    return airflow, events


@pytest.mark.parametrize("seed", range(10 * SCALE))
def test_no_order_split_or_repeat_of_records_changes_a_figure(content, seed):
    rng, outcomes = random.Random(seed), []
    sources = random_records(rng)
    for parts in (1, 2, 5):
        shutil.rmtree(content.path / "executions", ignore_errors=True)
        for number, records in enumerate(sources):
            mixed = rng.sample(records + rng.sample(records, parts - 1), len(records) + parts - 1)
            for part in range(parts):
                content.executions(*mixed[part::parts], name=f"{rng.random()}-{number}.jsonl")
        outcomes.append([replace(run, file="") for run in runs_of(content)])
    assert outcomes[0]
    assert outcomes[0] == outcomes[1] == outcomes[2]
