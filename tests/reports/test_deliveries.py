import html
import re

import pytest

from tests.builders import item


def cell(content, label):
    """The classes and the text of the calendar cell whose description starts so."""
    page = html.unescape(content.page("last-30-days/deliveries.html"))
    return re.search(rf'class="cell ([^"]+)"[^>]*aria-label="{label}:[^>]*>([^<]*)', page).groups()


@pytest.mark.parametrize(
    ("items", "expected"),
    [
        (["sent", "not available"], ("good", "100")),
        (["sent", "waiting"], ("warn", "50")),
        (["sent", "skipped"], ("warn", "50")),
        (["sent", "parked"], ("warn", "50")),
        (["sent", "failed"], ("bad", "50")),
        (["no data"], ("bad", "0")),
        (["waiting", "held back"], ("bad", "0")),
        (["not available"], ("na", "n/a")),
        (["sent"] * 999 + ["waiting"], ("warn", "99")),
        (["failed"] * 999 + ["sent"], ("bad", "1")),
    ],
    ids=lambda value: "+".join(dict.fromkeys(value)),
)
def test_a_cell_has_the_colour_and_share_of_its_items(content, items, expected):
    content.report("2026-11-03", *items)
    content.build()
    assert cell(content, "Alpha, Tue 3 Nov") == expected
    assert cell(content, "Alpha, Mon 2 Nov") == ("none", "–")


@pytest.mark.parametrize("name", ["INTEGRATION_ALPHA_2026-11-02.json", "report (2).json"])
def test_a_report_that_could_not_be_read_is_never_grey(content, name):
    content.report("2026-11-03", "sent")
    content.write(f"deliveries/{name}", '{"data": ')
    content.build(expect=3)
    assert cell(content, "Alpha, Mon 2 Nov") == ("unreadable", "?")


def test_an_unreadable_file_counts_only_where_its_name_places_it(content):
    content.report("2026-11-03", "sent")
    content.report("2026-11-03", "sent", system="Beta")
    content.write("deliveries/INTEGRATION_BETA_2026-10-12.json", "{")
    assert not content.figures()["complete"]
    assert not content.figures("--system", "Beta")["complete"]
    assert content.figures("--system", "Alpha")["complete"]
    assert content.figures("--period", "last-7-days")["complete"]


def test_shares_are_of_summed_items_and_an_idle_day_is_not_all_sent(content):
    content.report("2026-11-02", *["sent"] * 9)
    content.report("2026-11-03", "failed")
    content.report("2026-11-04", "not available")
    figures = content.figures()["deliveries"]
    assert (figures["sent_percent"], figures["report_days"], figures["days_all_sent"]) == (90, 3, 1)


def test_a_missed_cutoff_stays_missed_and_says_when_it_was_resolved(content):
    cutoff = {"time": "09:00", "ok": "false", "checked": "2026-10-20 09:00", "resolved": "2026-10-20T09:42:00Z"}
    content.report("2026-10-20", "sent", cutoff=cutoff)
    content.build()
    assert cell(content, "Alpha, Tue 20 Oct") == ("good missed", "100")
    (row,) = content.table("deliveries-by-day")
    assert (row["Cutoff"], row["Resolved"]) == ("missed", "2026-10-20T10:42:00+01:00")


def test_the_copy_updated_later_wins_and_copies_that_cannot_be_ordered_are_reported(content):
    content.report("2026-11-03", "waiting", file="b.json")
    content.report("2026-11-03", "sent", file="a.json", updated="2026-11-04T08:00:00Z")
    assert (content.figures()["deliveries"]["sent"], content.figures()["complete"]) == (1, True)
    content.report("2026-11-03", "failed", file="c.json", updated="2026-11-04T08:00:00Z")
    (problem,) = content.figures()["unreadable"]
    assert {"a.json", "c.json"} <= set(re.findall(r"\w\.json", f"{problem['file']} {problem['reason']}"))


def test_by_group_counts_an_item_in_each_group_and_has_a_row_for_a_silent_group(content):
    content.groups(ONE="Alpha", TWO="Alpha", IDLE="Beta")
    content.report("2026-11-03", item("sent", group="ONE"), item("failed", group="TWO"))
    content.build()
    rows = {row["Group"]: (row["Days"], row["Share sent (%)"]) for row in content.table("deliveries-by-group")}
    assert rows == {"ONE": ("1", "100"), "TWO": ("1", "0"), "IDLE": ("0", "")}
    assert cell(content, "Beta, Tue 3 Nov") == ("missing", "–")


def test_an_item_that_failed_and_then_left_the_report_is_not_called_cleared(content):
    content.report("2026-11-03", item("failed", "Gas"), item("failed", "Power"))
    content.report("2026-11-04", item("sent", "Power"))
    content.build()
    now = {row["Item"]: row["Now"] for row in content.table("deliveries-problem-items")}
    assert now == {"Gas": "not listed", "Power": "cleared"}


def test_problem_items_are_ranked_and_reasons_ignore_what_varies(content):
    for number, day in enumerate(["2026-11-02", "2026-11-03", "2026-11-04"]):
        gas = item("failed", "Gas", message=f"No curve for {day} in run 8f3a9c{number}d77 (code {number})")
        content.report(day, gas, item("sent" if number else "parked", "Power"))
    content.build()
    items = [(row["Item"], row["Problem days"], row["Now"]) for row in content.table("deliveries-problem-items")]
    assert items == [("Gas", "3", "still fails"), ("Power", "1", "cleared")]
    reasons = [(row["Reason"], row["Status"], row["Times"]) for row in content.table("deliveries-reasons")]
    assert reasons == [("No curve for ‹date› in run ‹id› (code ‹n›)", "failed", "3"), ("(no message)", "parked", "1")]


def test_send_times_are_on_the_sites_clock_even_the_morning_after(content):
    for day, sent in [
        ("2026-10-20", "2026-10-21T06:10"),
        ("2026-10-27", "2026-10-28T07:30"),
        ("2026-11-03", "2026-11-04T08:05"),
    ]:
        cutoff = {"time": "08:00", "ok": True, "checked": f"{sent[:10]} 08:00"}
        content.report(day, item("sent", time=f"{sent}Z"), cutoff=cutoff)
    content.build()
    (row,) = content.table("deliveries-send-times")
    times = [row[name] for name in ("Earliest", "Usual", "Latest", "Cutoff")]
    assert times == ["07:10 (+1 d)", "07:30 (+1 d)", "08:05 (+1 d)", "08:00 (+1 d)"]
    assert (row["Usual margin (s)"], row["Days late"]) == ("1800", "1")
