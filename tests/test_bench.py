import sys

import pytest

from benchmarks import peer_pandas, shapes
from benchmarks.measure import Cost, measure
from benchmarks.run import GB, Row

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
    figures, _, _ = peer_pandas.events(data.content(shape) / "flow-events/production", *expected["period"].values())
    assert figures.items() <= expected["flow_events"]["production"].items()
