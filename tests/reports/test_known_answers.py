"""The workload counts its figures as it makes its data, so they owe nothing to any reader."""

import json

import pytest

from benchmarks import workload
from generator.reading import scan
from generator.reports.flow_events import store
from tests.commands import assert_holds, figures, run


def make(folder, size, seed):
    workload.main(folder, size, seed)
    expected = json.loads((folder / "expected.json").read_text())
    return expected, ["--from", expected["period"]["first"], "--to", expected["period"]["last"]]


@pytest.mark.parametrize(("size", "seed"), [("tiny", 1), ("tiny", 2), ("tiny", 3), ("month", 4), ("month", 5)])
def test_a_site_and_check_give_every_expected_figure(tmp_path, size, seed):
    expected, period = make(tmp_path, size, seed)
    run("build", tmp_path / "content", "--out", tmp_path / "site", *period)
    (summary,) = (json.loads(path.read_text()) for path in tmp_path.glob("site/*/summary.json"))
    assert_holds(summary, expected | {"format": 1, "unreadable": []})
    assert figures(tmp_path / "content", *period) == summary


def test_figures_do_not_depend_on_where_the_work_is_cut(tmp_path, monkeypatch):
    expected, period = make(tmp_path, "tiny", 6)
    monkeypatch.setattr(scan, "BLOCK_BYTES", 3000)
    monkeypatch.setattr(store, "ROWS_A_SLICE", 64)
    assert_holds(figures(tmp_path / "content", *period), expected)


def test_a_period_has_the_same_figures_alone_and_among_others(tmp_path):
    make(tmp_path, "month", 7)
    run("build", tmp_path / "content", "--out", tmp_path / "site")
    summaries = {path.parent.name: json.loads(path.read_text()) for path in tmp_path.glob("site/*/summary.json")}
    assert len(summaries) == 6
    for name, summary in summaries.items():
        assert figures(tmp_path / "content", "--period", name) == summary
