import sys
from random import Random

import pytest

from benchmarks import job_runs, peer_pandas, shapes
from benchmarks.measure import Cost, measure
from benchmarks.run import GB, Row
from tests.commands import assert_holds, figures

MB = 10**6


def test_memory_is_summed_over_child_processes():
    hold = "import subprocess, sys, time; held = b'x' * 100_000_000; "
    parent = f"{hold}subprocess.run([sys.executable, '-c', {hold + 'time.sleep(1)'!r}])"
    assert measure([sys.executable, "-c", parent], {}).peak_bytes > 200 * MB


def test_a_failing_command_gives_no_figure():
    with pytest.raises(AssertionError, match="exit 1: broken"):
        measure([sys.executable, "-c", "raise SystemExit('broken')"], {})


def test_a_row_names_each_limit_that_it_misses():
    against = ("baseline", Cost(20, 5 * GB))
    assert str(Row("year", Cost(8, GB), against, most_ratio=0.5, most_gb=1)).endswith("| 0.400 | 0.5×, 1 GB | met |")
    assert str(Row("year", Cost(12, GB), against, most_ratio=0.5, most_gb=1)).endswith("| **missed** 0.5× |")
    assert str(Row("year", Cost(8, 2 * GB), against, most_ratio=0.5, most_gb=1)).endswith("| **missed** 1 GB |")


@pytest.mark.parametrize("shape", ["1gb-csv-400-days", "1gb-csv-3-days", "shuffled-rows", "everything-fails"])
def test_the_baseline_agrees_with_the_figures_of_a_shape(tmp_path, monkeypatch, shape):
    monkeypatch.setattr(shapes, "ROWS_A_BATCH", 20)
    data = shapes.Data(tmp_path, seed=1)
    expected = data.expected(shape)
    counted, _, _ = peer_pandas.events(data.content(shape) / "flow-events/production", *expected["period"].values())
    assert counted.items() <= expected["flow_events"]["production"].items()


@pytest.mark.parametrize("write_day", [job_runs.write_dbt, *job_runs.TASK_WRITERS.values()])
def test_runs_of_jobs_have_their_known_figures_in_every_form(tmp_path, monkeypatch, write_day):
    monkeypatch.setattr(job_runs, "FAILING_SHARE", 0.3)
    jobs = 1 if write_day is job_runs.write_dbt else 3
    expected = job_runs.write_runs(Random(1), tmp_path, shapes.last_days(12), write_day, jobs=jobs, tasks=4)
    assert 0 < expected["failed"] < expected["executions"]
    assert_holds(figures(tmp_path), {"complete": True, "executions": expected})
