"""A seal's earlier days, which it carries as daily facts; and the records that a revision names."""

import json
import shutil

import pytest

from tests.builders import Content, correction, execution, item, weekdays
from tests.commands import run, tree
from tests.sealing.support import flip, seal, seals_in, verify

TODAY = "2026-11-05"


@pytest.fixture
def records(tmp_path):
    return Content(tmp_path)


@pytest.fixture
def stopped(records):
    """A feed and a job that stopped long before October, beside a feed that goes on."""
    records.healthy("2026-10-01", "2026-10-30")
    records.healthy("2026-03-02", "2026-04-30", system="Gone")
    days = weekdays("2026-03-02", "2026-04-30")
    records.executions(*(execution(day, created=f"{day}T10:00:00Z") for day in days))
    return records


def sealed(records, archive, *arguments, **options):
    return seal(records.path, archive, *arguments, as_of=TODAY, **options)


def summary_of(folder):
    return json.loads((folder / "data/site/2026-10/summary.json").read_text())


def test_earlier_days_are_carried_as_facts_and_not_as_files(stopped, tmp_path):
    sealed(stopped, archive := tmp_path / "archive")
    folder = archive / "2026-10-r1"
    inputs = tree(folder / "data/inputs")
    assert [name for name in inputs if "GONE" in name or "executions" in name] == []
    assert len(inputs["earlier-days.json"]) < 10_000
    findings = [finding["text"] for finding in summary_of(folder)["findings"]]
    assert [any(name in text for text in findings) for name in ("Gone", "t-1")] == [True, True]
    assert summary_of(folder)["deliveries"]["missing_days"] == 22
    assert "every figure agrees" in verify(archive, "--recompute")
    flip(folder / "data/inputs/earlier-days.json")
    assert "changed: data/inputs/earlier-days.json" in verify(archive, expect=1)


def test_sealing_again_changes_nothing_even_from_the_seals_own_inputs(stopped, tmp_path):
    sealed(stopped, archive := tmp_path / "archive")
    before = tree(archive)
    stopped.report("2026-11-03", "sent", system="Gone")
    stopped.report("2024-01-08", "sent", system="Ancient")
    inputs = shutil.copytree(archive / "2026-10-r1/data/inputs", tmp_path / "inputs")
    for content in (stopped.path, inputs):
        assert "sealed already" in seal(content, archive, as_of=TODAY)
        assert "no effect" not in verify(archive, "--against", content)
    assert tree(archive) == before


def test_a_change_to_the_earlier_days_counts_if_it_changes_the_period(stopped, tmp_path):
    sealed(stopped, archive := tmp_path / "archive")
    for path in stopped.path.glob("deliveries/*GONE*"):
        path.unlink()
    output = verify(archive, "--against", stopped.path, expect=1)
    assert "changed: earlier-days.json" in output
    assert "deliveries.missing_days: 22 -> 0" in output


def test_the_last_day_of_an_ended_period_is_judged_too(records, tmp_path):
    records.healthy("2026-09-01", "2026-10-29")
    week = ("--from", "2026-10-26", "--to", "2026-10-30")
    seal(records.path, tmp_path / "archive", *week, "--allow-open", as_of="2026-10-30")
    sealed(records, tmp_path / "archive", *week)
    summaries = sorted(tmp_path.glob("archive/*/data/site/*/summary.json"))
    assert [json.loads(path.read_text())["deliveries"]["missing_days"] for path in summaries] == [0, 1]
    verify(tmp_path / "archive", "--recompute")


def test_a_revision_names_the_records_that_changed_and_no_others(records, tmp_path):
    def store(is_later):
        gas = item("sent", "Gas") if is_later else item("failed", "Gas", message="No\nroute to https://u:hunter2@host/")
        records.report("2026-10-02", gas, item("sent", "Coal"), item("sent", "Wind" if is_later else "Oil"))
        records.log("2026-10-02", correction("sent" if is_later else "failed"), correction("sent", "SAME"))
        runs = {"run-1": "Complete" if is_later else "In Progress", "run-2": "Complete"}
        records.executions(*(execution(name, status, "2026-10-02T10:00:00Z") for name, status in runs.items()))
        sealed(records, tmp_path / "archive")

    store(is_later=False)
    store(is_later=True)
    assert seals_in(tmp_path / "archive") == ["2026-10-r1", "2026-10-r2"]
    lines = (tmp_path / "archive/2026-10-r2/CHANGES.txt").read_text().partition("Records (5)\n")[2].splitlines()
    expected = [
        ("changed: correction CURVE", "failed", "-> sent"),
        ("changed: item G/GAS of Alpha", "2026-10-02: failed (No route to", "-> sent"),
        ("removed: item G/OIL of Alpha", "was sent"),
        ("added: item G/WIND of Alpha", "sent"),
        ("changed: run run-1 of t-1", "In Progress", "-> Complete"),
    ]
    for line, pieces in zip(lines, expected, strict=True):
        assert all(piece in line for piece in pieces), line
        assert "hunter2" not in line


def test_items_of_a_seal_are_those_of_its_content_and_of_its_days_alone(stopped, tmp_path):
    stopped.write("deliveries/100% done.csv", "system,ondate,item,status\nShop,2026-10-05,orders,sent\n")
    sealed(stopped, tmp_path / "archive")
    folder, live = tmp_path / "archive/2026-10-r1", run("items", stopped.path, "--period", "2026-10", "--as-of", TODAY)
    assert "deliveries/100% done.csv,2" in live.stdout
    for place in (folder, folder / "data/inputs"):
        assert run("items", place).stdout == live.stdout
    assert "only of 1 Oct to 31 Oct 2026" in run("items", folder, "--period", "2026-Q4", expect=2).stderr
    run("publish", tmp_path / "archive", tmp_path / "www")
    assert "a published copy" in run("items", tmp_path / "www/2026-10-r1", expect=2).stderr
