"""Every delivery item: from `items`, as a sample, and in the days' files."""

import csv
import hashlib
import io
from collections import Counter

from tests.builders import item, read_csv
from tests.commands import SAMPLE, figures, run

OCTOBER = ("--period", "2026-10")


def listed(content, *arguments, expect=0):
    text = run("items", content, *arguments, expect=expect).stdout
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def test_its_rows_add_up_to_the_summary():
    statuses = Counter(row["status"].replace(" ", "_") for row in listed(SAMPLE))
    summary = figures(SAMPLE)["deliveries"]
    assert statuses == {status: summary[status] for status in statuses}
    assert statuses.total() == summary["items"]


def test_a_row_says_where_it_is_stored(content):
    content.report(
        "2026-10-05", "sent", item("failed", "=cmd", message="password=Hunter2x9", time="2026-10-05T07:00:00Z")
    )
    content.write("deliveries/t.csv", "system,ondate,item,status\nShop,2026-10-06,a,sent\nShop,2026-10-06,b,sent\n")
    rows = listed(content.path, *OCTOBER)
    assert rows[1] == {
        "system": "Alpha",
        "report": "ALPHA",
        "ondate": "2026-10-05",
        "group": "G",
        "item": "'=CMD",
        "status": "failed",
        "time": "2026-10-05T08:00:00+01:00",
        "message": "password=[masked]",
        "file": "deliveries/INTEGRATION_ALPHA_2026-10-05.json",
        "line": "2",
    }
    assert [(row["item"], row["line"]) for row in listed(content.path, *OCTOBER, "--system", "shop")] == [
        ("a", "2"),
        ("b", "3"),
    ]


def test_one_item_is_chosen_by_its_id_or_its_name():
    by_name = listed(SAMPLE, *OCTOBER, "--item", "belgian power peak")
    assert {row["item"] for row in by_name} == {"KQ.POWER.BE:PEAK"}
    assert by_name == listed(SAMPLE, *OCTOBER, "--item", "KQ.POWER.BE:PEAK")
    assert "Did you mean 'Belgian power peak'?" in run("items", SAMPLE, "--item", "Belgian power peek", expect=2).stderr


def test_a_sample_is_the_rows_with_the_lowest_lots_as_the_docs_state_them():
    def lot(row):
        fields = ["7", *(row[key] for key in ("system", "report", "ondate", "group", "item"))]
        return hashlib.sha256("\n".join(fields).encode()).hexdigest()

    population = listed(SAMPLE, *OCTOBER)
    lowest = sorted(population, key=lot)[:10]
    assert listed(SAMPLE, *OCTOBER, "--sample", 10, "--seed", 7) == [row for row in population if row in lowest]
    assert listed(SAMPLE, *OCTOBER, "--sample", 10**6, "--seed", 7) == population


def test_it_runs_on_a_seals_inputs(content, tmp_path):
    content.healthy()
    run("seal", content.path, "--archive", tmp_path / "archive", *OCTOBER)
    (inputs,) = tmp_path.glob("archive/2026-10*/data/inputs")
    assert listed(inputs, *OCTOBER) == listed(content.path, *OCTOBER) != []


def test_a_site_holds_the_items_of_the_newest_days_within_its_budget(content):
    content.healthy()
    content.settings("[deliveries]\nmax_items = 5")
    content.build()
    assert sorted(path.name for path in content.site.glob("days/*.items.csv")) == [
        "2026-11-04.items.csv",
        "2026-11-05.items.csv",
    ]
    day = ("--from", "2026-11-04", "--to", "2026-11-04")
    assert read_csv(content.site / "days/2026-11-04.items.csv") == listed(content.path, *day)
    assert "tallybook items --from 2026-11-03 --to 2026-11-03" in content.page("days/2026-11-03.html")
