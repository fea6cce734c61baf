import csv
import json
from itertools import permutations

import pytest

from tests.builders import correction, item, weekdays
from tests.commands import run, tree
from tests.tables.support import paste_advice, reasons

HEADER = "system,group,day,id,ondate,received,status,sent\n"


def test_a_carried_correction_is_shown_once_as_the_periods_latest_log_has_it(content):
    for day in weekdays("2026-10-05", "2026-10-30"):
        content.log(day, correction("waiting for approval"))
    content.log("2026-11-02", correction("sent", sent="2026-11-02T10:14:00Z"))
    october, recent = (content.figures("--period", name)["corrections"] for name in ("2026-10", "last-30-days"))
    assert (october["corrections"], october["waiting_for_approval"], october["sent"]) == (1, 1, 0)
    assert (recent["corrections"], recent["sent"], recent["took_median_s"]) == (1, 1, 8040)


def test_the_cards_add_up_and_approved_counts_as_to_send(content):
    statuses = [
        "waiting for approval",
        "to send",
        "Approved, To Send",
        "sent",
        "failed",
        "skipped",
        "ignored",
        "too old",
    ]
    content.log("2026-11-03", *(correction(status, f"C{number}") for number, status in enumerate(statuses)))
    figures = content.figures()["corrections"]
    parts = [
        figures[name] for name in ("waiting_for_approval", "to_send", "sent", "failed", "skipped", "ignored", "too_old")
    ]
    assert (figures["corrections"], parts) == (8, [1, 2, 1, 1, 1, 1, 1])


def test_a_groups_system_comes_from_groups_json_else_from_the_daily_reports(content):
    content.groups(LISTED="Alpha")
    content.report("2026-11-03", item("sent", group="SEEN"), system="Beta")
    for group in ("LISTED", "SEEN", "STRAY"):
        content.log("2026-11-03", correction("sent"), group=group, datasets=["A", "B"])
    content.build()
    rows = {row["Group"]: (row["System"], row["Datasets watched"]) for row in content.table("corrections")}
    assert rows == {"LISTED": ("Alpha", "A, B"), "SEEN": ("Beta", "A, B"), "STRAY": ("Unknown system", "A, B")}
    assert [row["Groups"] for row in content.table("corrections-by-item")] == ["LISTED, SEEN, STRAY"]
    assert [row["Groups"] for row in content.table("corrections-by-item.beta")] == ["SEEN"]
    assert content.figures("--system", "alpha")["corrections"]["corrections"] == 1


def test_other_spellings_are_named_until_site_toml_maps_them(content):
    content.log("2026-11-03", {"key": "CURVE|2026-10-01", "state": "PENDING"})
    assert "it has key, state. Set `status` under [corrections.fields]" in content.figures()["unreadable"][0]["reason"]
    content.settings('[corrections.fields]\nstatus = "state"')
    assert "'PENDING' is not one of" in content.figures()["unreadable"][0]["reason"]
    content.settings('[corrections.fields]\nstatus = "state"\n[corrections.statuses]\nPENDING = "waiting"')
    assert "corrections.statuses.PENDING cannot be 'waiting'" in run("check", content.path, expect=2).stderr
    content.settings('[corrections]\nfields.status = "state"\nstatuses.PENDING = "waiting for approval"')
    assert content.figures()["corrections"]["waiting_for_approval"] == 1


def test_a_waiting_correction_leads_to_the_platform(content):
    content.settings('[corrections]\napprove_url = "https://example.com/{group}/{id}?on={ondate}"')
    content.log("2026-11-03", correction("waiting for approval", "A/B C"), correction("sent", "DONE"))
    content.build()
    page = content.page("last-30-days/corrections-list.html")
    assert 'href="https://example.com/G/A%2FB%20C?on=2026-10-01"' in page
    assert "example.com/G/DONE" not in page


def of_kind(figures, prefix="corrections-"):
    return [finding for finding in figures["findings"] if finding["kind"].startswith(prefix)]


def test_the_row_received_last_counts_in_any_order_and_in_any_file(content):
    rows = [",G,2026-11-03,X,2026-11-02,15:00,failed,\n", ",G,2026-11-03,X,2026-11-02,08:00,sent,08:10\n"]
    for first, second in permutations(rows):
        for one, other in ((first + second, ""), (first, second), (first + second, first)):
            content.write("corrections/a.csv", HEADER + one)
            content.write("corrections/b.csv", HEADER + other)
            figures = content.figures()
            counts = [figures["corrections"][name] for name in ("corrections", "failed", "logs")]
            assert (counts, figures["unreadable"]) == ([1, 1, 1], [])


def test_a_platforms_log_that_lists_a_correction_twice_is_read_the_same_way(content):
    entries = [correction("failed", received="2026-11-03T15:00:00Z"), correction("sent")]
    for order in permutations(entries):
        content.log("2026-11-03", *order)
        assert content.figures()["corrections"]["failed"] == 1


def test_of_rows_that_nothing_orders_the_worse_counts_and_is_reported(content):
    content.write(
        "corrections/a.csv", f"{HEADER},G,2026-11-03,X,2026-11-02,,failed,\n,G,2026-11-03,X,2026-11-02,,ok,\n"
    )
    figures = content.figures()
    assert figures["corrections"]["failed"] == 1
    assert "line 3: 'X' for 2 Nov 2026 is 'sent' here and 'failed' at line 2" in reasons(figures)


def test_an_unknown_word_in_a_table_counts_as_other_until_it_is_mapped(content):
    content.write("corrections/a.csv", f"{HEADER},G,2026-11-03,X,2026-11-02,,pending,\n")
    assert content.figures()["corrections"]["other"] == 1
    paste_advice(content)
    assert content.figures()["unreadable"] == []


def test_a_sending_before_the_arrival_takes_no_time(content):
    content.log("2026-11-03", correction("sent", sent="2026-11-01T04:00:00Z"))
    figures = content.figures()["corrections"]
    assert (figures["sent"], figures["took_median_s"]) == (1, None)


@pytest.mark.parametrize(("stated", "owner"), [("Acme", "Acme"), ("ACME", "Acme"), ("", None)])
def test_a_correction_never_reaches_another_system_with_a_group_of_that_name(stated, owner, content):
    rows = "Acme,Prices,2026-11-02,A,sent\nZenith,Prices,2026-11-03,Z,sent\n"
    content.write("deliveries/all.csv", f"system,group,ondate,item,status\n{rows}")
    content.write("corrections/fixes.csv", f"{HEADER}{stated},Prices,2026-11-03,SECRET_CURVE,2026-11-02,,failed,\n")
    for system in ("Acme", "Zenith"):
        content.build("--system", system, expect=0 if owner else 3)
        site = b"".join(tree(content.site).values())
        assert (b"SECRET_CURVE" in site, b"fixes.csv" in site) == (system == owner, system == owner)
    assert ("Acme and Zenith each have a group 'Prices'" in reasons(content.figures())) == (owner is None)


def test_a_tables_group_is_not_taken_for_another_systems_in_groups_json(content):
    content.groups(Prices="Acme")
    content.write("deliveries/z.csv", "system,group,ondate,item,status\nZenith,Prices,2026-11-03,Z,sent\n")
    content.write("corrections/fixes.csv", f"{HEADER},Prices,2026-11-03,X,2026-11-02,,failed,\n")
    content.log("2026-11-04", correction("sent"), group="Prices")
    figures = content.figures("--system", "Acme")["corrections"]
    assert (figures["sent"], figures["failed"]) == (1, 0)


def test_a_log_id_in_capitals_dates_as_objects_and_times_with_no_zone(content):
    def var_date(value):
        return {"_type": "VarDate", "value": value}

    content.groups(uk_gas="Alpha")
    entry = {"id": "X", "ondate": var_date("2026-10-09"), "status": "sent", "received": var_date("2026-10-12T08:00:00")}
    data = {"entries": [entry | {"sent": "2026-10-12T08:10:00Z"}]}
    content.write("corrections/a.json", {"_id": "INTEGRATION_CORRECTIONS_UK_GAS:2026-10-12", "data": data})
    content.report("2026-10-12", item("sent", time=var_date("2026-10-12T05:00:00")), ondate=var_date("2026-10-12"))
    figures = content.figures("--system", "Alpha")
    assert (figures["corrections"]["took_median_s"], figures["deliveries"]["sent"]) == (600, 1)


def test_times_under_other_names_get_the_mapping_to_add(content):
    times = {"receivedAt": "2026-11-03T08:00:00Z", "sentAt": "2026-11-03T08:01:00Z"}
    content.log("2026-11-03", {"key": "X|2026-11-02", "status": "sent", **times})
    assert 'received = "receivedAt"' in paste_advice(content)
    figures = content.figures()
    assert (figures["corrections"]["took_median_s"], figures["unreadable"]) == (60, [])


@pytest.mark.parametrize("day", ["2026-10-05", "2026-02-02"])
@pytest.mark.parametrize(("status", "name"), [("waiting for approval", "waiting"), ("failed", "failed")])
def test_a_correction_in_no_later_log_stays_open(status, name, day, content):
    content.settings(f"[targets]\nmax_corrections_{name} = 0")
    content.log(day, correction(status, received=f"{day}T08:00:00Z"))
    content.log("2026-11-03", correction("sent", "ANOTHER"))
    figures = content.figures()
    (target,) = (each for each in figures["targets"] if "corrections" in json.dumps(each))
    assert (target["actual"], target["met"]) == (1, False)
    assert (figures["corrections"]["corrections"], figures["corrections"][f"{name}_from_before"]) == (1, 1)
    assert [finding["kind"] for finding in of_kind(figures)] == [f"corrections-{name}"]
    content.build()
    assert [row["Last listed"] for row in content.table("corrections-open")] == [day]


def test_an_open_correction_is_listed_even_if_the_period_has_no_log(content):
    content.log("2026-08-03", correction("waiting for approval", "FORGOTTEN"))
    content.build()
    assert "FORGOTTEN" in content.page("last-30-days/corrections-open.html")


def test_one_that_is_to_be_sent_is_trouble_only_once_no_log_has_listed_it_for_a_week(content):
    content.log("2026-10-20", correction("to send", "LOST"))
    content.log("2026-11-04", correction("approved, to send", "NEXT"))
    assert [finding["text"].partition(",")[0] for finding in of_kind(content.figures())] == [
        "1 correction for Unknown system is still to be sent"
    ]


def test_a_correction_that_was_sent_after_the_period_is_resolved_since_except_in_a_seal(content, tmp_path):
    content.log("2026-06-01", correction("failed", "OLD", received="2026-06-01T08:00:00Z"))
    content.log("2026-10-23", correction("waiting for approval", received="2026-10-23T08:00:00Z"))
    content.log("2026-10-27", correction("sent"))
    figures = content.figures("--period", "2026-W43")
    resolved = {finding["kind"]: finding["resolved"] for finding in of_kind(figures)}
    assert resolved == {"corrections-waiting": "2026-10-27", "corrections-failed": None}
    assert figures["corrections"]["waiting_for_approval"] == 1

    run("seal", content.path, "--period", "2026-W43", "--archive", tmp_path / "archive")
    sealed = json.loads(next((tmp_path / "archive").rglob("summary.json")).read_text())
    assert [finding["resolved"] for finding in of_kind(sealed)] == [None, None]
    run("verify", tmp_path / "archive", "--recompute")


def test_a_history_that_began_before_the_period_is_whole_in_a_site_and_in_a_seal(content, tmp_path):
    wrong, right = {"change": "24 to 240"}, {"change": "240 to 24", "received": "2026-10-20T08:00:00Z"}
    content.log("2026-02-10", correction("failed", **wrong), correction("failed", "DONE"))
    content.log("2026-02-11", correction("sent", sent="2026-02-11T09:00:00Z", **wrong), correction("sent", "DONE"))
    content.log("2026-10-20", correction("sent", sent="2026-10-20T09:00:00Z", **right))
    content.log("2026-11-02", correction("ignored", **right))
    for _ in ("cold", "from the cache"):
        figures = content.figures("--period", "2026-10")["corrections"]
        assert [figures[name] for name in ("corrections", "failed_at_least_once", "sent_more_than_once")] == [1, 1, 1]
    run("seal", content.path, "--period", "2026-10", "--archive", tmp_path / "archive")
    run("verify", tmp_path / "archive", "--recompute")
    sealed = tmp_path / "archive/2026-10-r1/data"
    rows = csv.DictReader((sealed / "site/2026-10/corrections-history.csv").read_text("utf-8-sig").splitlines())
    assert [(row["Step"], row["Status"], row["What changed"], row["File"][-15:-5]) for row in rows] == [
        ("1", "failed", "24 to 240", "2026-02-10"),
        ("2", "sent", "24 to 240", "2026-02-11"),
        ("3", "sent", "240 to 24", "2026-10-20"),
    ]
    assert (sealed / "site/2026-10/corrections-history.html").read_text().count("sources.html#file=") == 1
    assert "DONE" not in (sealed / "inputs/earlier-days.json").read_text()


def test_a_correction_opens_into_each_change_of_status_or_value(content):
    first, second = {"change": "1 to 2"}, {"change": "2 to 3", "received": "2026-11-04T08:00:00Z"}
    content.log("2026-10-28", correction("waiting for approval", **first), correction("sent", "PLAIN"))
    content.log("2026-10-29", correction("waiting for approval", **first), correction("sent", "PLAIN"))
    content.log("2026-10-30", correction("failed", **first))
    content.log("2026-11-02", correction("sent", sent="2026-11-02T09:00:00Z", **first))
    content.log("2026-11-04", correction("sent", sent="2026-11-04T09:00:00Z", **second))
    content.build()
    steps = [(row["Log"], row["New"], row["File"][-15:-5]) for row in content.table("corrections-history")]
    days = ["2026-10-28", "2026-10-30", "2026-11-02", "2026-11-04", "2026-10-28"]
    assert steps == list(zip(days, ["first listed", "status", "status", "value", "first listed"], days, strict=True))
    figures = content.figures()["corrections"]
    names = ("corrections", "sent", "failed", "failed_at_least_once", "sent_more_than_once")
    assert [figures[name] for name in names] == [2, 2, 0, 1, 1]
    assert "corrections-history.html#id=CURVE" in content.page("last-30-days/corrections-list.html")
