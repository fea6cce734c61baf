import pytest

from generator.sources.dbt.names import job_name
from tests.run_builders import invocation, node, runs_of, tasks_of

FILE = "executions/run_results.json"


@pytest.mark.parametrize(
    ("word", "of_node", "of_run"),
    [
        ("success", "Complete", "Complete"),
        ("pass", "Complete", "Complete"),
        ("warn", "Complete", "Complete"),
        ("error", "Execution Error", "Execution Error"),
        ("fail", "Execution Error", "Execution Error"),
        ("runtime error", "Execution Error", "Execution Error"),
        ("partial success", "Complete with Error", "Execution Error"),
        ("skipped", "Not Execute", "Complete"),
        ("no-op", "Not Execute", "Complete"),
        ("reused", "Not Execute", "Complete"),
        ("brand new", "brand new", "brand new"),
    ],
)
def test_each_status_of_a_node_and_what_it_makes_of_the_invocation(content, word, of_node, of_run):
    content.write(FILE, invocation(node("a"), node("b", word, start=None)))
    (run,) = runs_of(content)
    assert (run.status, run.warnings) == (of_run, word == "warn")
    assert tasks_of(content) == {"a": ["Complete"], "b": [of_node]}


@pytest.mark.parametrize("version", range(1, 7))
def test_every_schema_version_is_read_and_a_copy_counts_once(content, version):
    record = invocation(node("a", "error", message="No such\n  table"), schema=f"run-results/v{version}")
    content.write(FILE, record)
    content.write("executions/copies/anything.txt", record)
    (run,) = runs_of(content)
    assert (run.completed - run.created, run.tasks, run.tasks_failed) == (300_000, 1, 1)
    assert run.message == "a: No such table"


def test_source_freshness_says_how_old_a_source_is(content):
    stale = node("till.sales", "error", kind="source", max_loaded_at_time_ago_in_s=7200.0)
    broken = {"unique_id": "source.shop.till.stock", "status": "runtime error", "error": "No such table"}
    content.write("executions/sources.json", invocation(stale, broken, schema="sources/v3"))
    (run,) = runs_of(content)
    assert (run.job, run.tasks_failed) == ("shop freshness", 2)
    assert run.message == "till.sales: Last loaded 2 h before the check"


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("a.json", "shop build"),
        ("dbt/shop/target/run_results.json", "shop build"),
        ("nightly/2026-11-03/run_results.json", "shop build (nightly)"),
        ("nightly/2026/11/03/build-512/run_results.json", "shop build (nightly)"),
        ("eu/hourly/3f9a1c2/run_results.json", "shop build (eu/hourly)"),
    ],
)
def test_a_job_is_named_by_its_project_its_command_and_the_folders_that_last(file, name):
    nodes = ["model.elementary.a", "model.elementary.b", "model.shop.orders"]
    assert job_name(f"executions/{file}", nodes, "/home/etl/checkout", "build") == name


def test_a_manifest_is_named_for_what_it_is(content):
    content.write("executions/manifest.json", {"metadata": invocation(schema="manifest/v12")["metadata"], "nodes": {}})
    (problem,) = content.figures()["unreadable"]
    assert problem["reason"].startswith("It is dbt's manifest.json, which tells of no run.")
