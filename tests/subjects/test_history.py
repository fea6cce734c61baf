"""The days before those that a page shows: damage in them, and the cache of their facts."""

import shutil

import pytest

from generator.reading import cache
from tests.commands import SAMPLE, figures, run, tree
from tests.subjects.stories import days, feed


def cut_short(path):
    path.write_bytes(path.read_bytes()[:100])


def test_damage_under_a_finding_makes_the_output_incomplete(tmp_path):
    content = shutil.copytree(SAMPLE, tmp_path / "content")
    (damaged,) = content.glob("deliveries/**/*POWER_2026-10-29*")
    cut_short(damaged)
    summary = figures(content, "--period", "this-month")
    assert [each["file"].rpartition("/")[2] for each in summary["unreadable"]] == [damaged.name]


def test_older_damage_that_changes_nothing_is_named_and_fails_nothing(content):
    content.healthy("2026-05-01")
    cut_short(content.path / "deliveries/INTEGRATION_ALPHA_2026-05-13.json")
    summary = content.figures()
    assert (summary["complete"], len(summary["damaged_earlier"])) == (True, 1)
    assert "INTEGRATION_ALPHA_2026-05-13.json" in content.build().stderr
    assert "INTEGRATION_ALPHA_2026-05-13.json" in content.page("sources.html")


@pytest.mark.parametrize("change", ["nothing", "a row is added", "a file is removed", "a file is rewritten"])
def test_cached_facts_give_the_same_site_as_the_files(content, change, tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "SETTLING_SECONDS", 0)
    for month in range(1, 11):
        feed(content, days(f"2026-{month:02}-01", f"2026-{month:02}-28"), file=f"month{month}")
    content.build()
    if change == "a row is added":
        feed(content, days("2026-03-05", "2026-03-05"), items=["extra"], status="failed")
    elif change == "a file is removed":
        (content.path / "deliveries/month3.csv").unlink()
    elif change == "a file is rewritten":
        feed(content, days("2026-03-01", "2026-03-20"), status="failed", file="month3")
    before = tree(content.site)
    content.build()
    run(
        "build",
        content.path,
        "--period",
        "last-30-days",
        "--out",
        tmp_path / "cold",
        env={"TALLYBOOK_CACHE": str(tmp_path / "empty")},
    )
    assert tree(content.site) == tree(tmp_path / "cold")
    assert (tree(content.site) == before) == (change == "nothing")
