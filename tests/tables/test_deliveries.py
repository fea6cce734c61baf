import pickle
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generator.reports.deliveries.merging import merge_reports
from generator.settings.tables import TableRules
from generator.wording import iso_day
from tests.builders import item, milliseconds
from tests.reading.samples import DAILY, DELIVERIES, as_csv, as_json, as_xlsx, daily_report, read
from tests.tables.support import reasons

HEADER = "system,ondate,item,status,time,attempt,cutoff\n"


def table(*rows):
    """Each row is an item, a status and, if wanted, a time, an attempt and a cutoff."""
    return HEADER + "".join(f"Shop,2026-11-03,{row}{',' * (4 - row.count(','))}\n" for row in rows)


def merged(folder, *files):
    stored = [each for at, text in enumerate(files) for each in read(folder, f"deliveries/{at}.csv", text)[0]]
    (report,), problems = merge_reports(stored)
    return report, problems


@pytest.mark.parametrize(
    ("word", "status"),
    [
        *((word, "sent") for word in ("SUCCESS", "OK", "Succeeded", "complete", "Done", "TRUE")),
        *((word, "failed") for word in ("ERROR", "Failure", "timed out", "false")),
        ("IN_PROGRESS", "waiting"),
        ("Not-Available", "not available"),
    ],
)
def test_common_words_need_no_mapping(word, status, tmp_path):
    (report,), faults = read(tmp_path, DELIVERIES, table(f"orders,{word}"))
    assert ([each.status for each in report.items()], faults) == ([status], None)


@pytest.mark.parametrize("word", ["WIBBLE", "2", "", "NULL"])
def test_an_unknown_word_is_reported_and_its_day_is_not_all_sent(word, content):
    content.write(DELIVERIES, table("orders,sent", f"refunds,{word}"))
    figures = content.figures()
    assert (figures["deliveries"]["expected"], figures["deliveries"]["days_all_sent"]) == (2, 0)
    assert figures["unreadable"][0]["lines"] == [3]


@pytest.mark.parametrize("nothing", ["NULL", "\\N", "N/A", "NaT", "None", "-", "0000-00-00 00:00:00", "1900-01-01"])
def test_a_failed_row_with_no_time_counts(nothing, tmp_path):
    (report,), faults = read(tmp_path, DELIVERIES, table(f"orders,failed,{nothing}"))
    assert (report.counts.failed, report.unsent[0].time, faults) == (1, None, None)


def test_a_name_may_be_spelt_like_no_value(tmp_path):
    (report,), faults = read(tmp_path, DELIVERIES, "system,ondate,group,item,status\nNone,2026-11-03,NA,NA,ok\n")
    assert (report.feed.system, report.members, faults) == ("None", "NA\tNA\tNA", None)


@pytest.mark.parametrize("save", [as_csv, as_xlsx], ids=["csv", "xlsx"])
def test_a_slip_beside_a_failure_is_reported_and_does_not_cost_the_row(save, tmp_path):
    header = ["system", "ondate", "item", "status", "time", "cutoff"]
    items = [("A", "failed", "soon", ""), ("B", "failed", "", "late"), ("", "sent", "", "")]
    rows = [["Title"], header, [""] * 6, *(["S", "2026-11-03", *each] for each in items)]
    (report,), faults = read(tmp_path, DELIVERIES, save(rows))
    assert (report.counts.failed, report.counts.expected, faults.lines) == (2, 2, [4, 5, 6])
    for cause in ("line 4: time 'soon'", "line 5: cutoff 'late'", "line 6: The row has no item"):
        assert cause in faults.reason()


@pytest.mark.parametrize(
    ("rows", "status", "retries", "conflicts"),
    [
        (["x,failed,02:00", "x,sent,02:10"], "sent", 1, 0),
        (["x,sent,02:00", "x,failed,02:10"], "failed", 0, 0),
        (["x,waiting,02:00", "x,sent,02:10"], "sent", 0, 0),
        (["x,failed,,1", "x,failed,,2", "x,sent,,3"], "sent", 2, 0),
        (["x,failed,02:00,1", "x,sent,02:10,2", "x,failed,05:00,1"], "failed", 1, 0),
        (["x,sent", "x,failed"], "failed", 0, 1),
        (["x,sent,02:10", "x,failed"], "failed", 0, 1),
        (["x,sent,02:00", "x,failed,02:00", "x,sent,02:10"], "sent", 1, 0),
        (["x,sent,02:10", "x,OK"], "sent", 0, 0),
    ],
)
def test_the_latest_row_counts_and_else_the_worst(rows, status, retries, conflicts, tmp_path):
    for order in permutations(rows):
        for files in ([table(*order)], [table(row) for row in order]):
            report, problems = merged(tmp_path, *files)
            (only,) = report.items()
            assert (only.status, only.retries, len(problems)) == (status, retries, conflicts)


def test_a_retry_shows_on_its_days_page(content):
    content.write(DELIVERIES, table("x,sent,02:10", "x,failed,02:00"))
    content.build()
    assert "x: sent, after one retry" in content.page("days/2026-11-03.html")


def test_a_conflict_names_both_rows(content):
    content.write("deliveries/a.csv", table("x,sent"))
    content.write("deliveries/b.csv", table("y,sent", "x,failed"))
    assert "line 2: 'x' on 3 Nov 2026 is 'sent' here and 'failed' at line 3 of deliveries/b.csv" in reasons(
        content.figures()
    )


def test_parts_of_a_day_add_up_and_each_item_knows_its_row(tmp_path):
    report, problems = merged(tmp_path, table("x1,sent", "x2,sent,,,met"), table("y1,sent", "x2,sent,,,missed"))
    places = [(each.id, each.file[-5:], each.line) for each in report.items()]
    assert (places, problems) == ([("x1", "0.csv", 2), ("x2", "0.csv", 3), ("y1", "1.csv", 2)], [])
    assert report.missed_cutoff


ROW = st.tuples(
    st.sampled_from("xyz"),
    st.sampled_from(["sent", "failed", "waiting", "no data"]),
    st.sampled_from(["", "02:00", "02:10"]),
    st.sampled_from(["", "1", "2"]),
    st.sampled_from(["", "met", "missed"]),
).map(",".join)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(ROW, min_size=1, max_size=8), st.randoms())
def test_order_splitting_and_repetition_change_no_figure(tmp_path_factory, rows, random):
    def figures(*files):
        report, problems = merged(tmp_path_factory.getbasetemp() / "merging", *files)
        items = [(each.id, each.status, each.time, each.retries) for each in report.items()]
        return report.counts, report.groups, report.cutoff, items, bool(problems)

    again = random.sample([*rows, *random.choices(rows, k=3)], len(rows) + 3)
    cut = random.randrange(1, len(again))
    assert figures(table(*again[:cut]), table(*again[cut:])) == figures(table(*rows))


def test_a_table_adds_to_a_platforms_report(content):
    content.report("2026-11-03", item("failed", "A", time="2026-11-03T02:00:00Z"), item("sent", "B"), system="Shop")
    content.write("deliveries/resent.csv", "system,ondate,group,item,status,time\nShop,2026-11-03,G,A,sent,09:00\n")
    figures = content.figures()
    assert (figures["deliveries"]["sent"], figures["deliveries"]["expected"], figures["unreadable"]) == (2, 2, [])


def test_of_two_copies_that_nothing_orders_the_worse_counts(content):
    content.report("2026-11-03", "sent", file="a.json")
    content.report("2026-11-03", "failed", file="b.json")
    figures = content.figures()
    assert (figures["deliveries"]["failed"], figures["unreadable"][0]["file"]) == (1, "deliveries/a.json")


def test_a_report_keeps_every_item_and_days_share_their_roster(tmp_path):
    reports, _ = read(tmp_path, DAILY, as_json([daily_report(), daily_report("2026-11-04", "complete")]))
    first, second = (pickle.loads(pickle.dumps(report)) for report in reports)
    sent_at = milliseconds("2026-11-03T06:40:00Z")
    assert next(first.items())[:9] == ("GAS", "PEG", "PEG", "sent", "", sent_at, DAILY, 1, 0)
    assert [each for each in first.items() if each.status != "sent"] == first.unsent
    assert first.members == "GAS\tGaz à Paris\tPEG\nGAS\tGaz à Paris\tTTF"
    assert first.packed.roster is second.packed.roster


def test_a_stored_state_that_is_spelt_like_one_of_our_statuses_is_not_taken_for_it(tmp_path):
    (report,), _ = read(tmp_path, DAILY, as_json(daily_report(state="not available")))
    assert (report.counts.other, report.counts.expected) == (1, 2)


@pytest.mark.parametrize(
    ("written", "order"), [("26-11-04", None), ("26-11-25", None), ("26/11/04", None), ("26-11-04", "dmy")]
)
def test_a_short_year_that_may_come_first_is_reported(written, order, tmp_path):
    _, faults = read(tmp_path, DELIVERIES, table("x,failed").replace("2026-11-03", written), date_order=order)
    assert "could have its year first or last" in faults.reason()


def test_a_line_in_another_encoding_is_reported(tmp_path):
    row = "Müller,2026-11-03,orders,sent\n"
    _, faults = read(tmp_path, DELIVERIES, f"system,ondate,item,status\n{row}".encode() + row.encode("cp1252"))
    assert "is a garbled 'Müller'" in faults.reason()


@pytest.mark.parametrize("title", ["{Draft} deliveries", '{"export": "nightly"}', "{1B2C-77}", "[[report]],,,"])
def test_a_title_row_may_start_as_json_does(title, tmp_path):
    (report,), faults = read(tmp_path, DELIVERIES, f"{title}\n{table('x,sent')}")
    assert (report.counts.sent, faults) == (1, None)


@pytest.mark.parametrize("instant", ["2026-11-03T00:00:00Z", "2026-11-03T22:00:00-05:00"])
def test_an_ondate_may_be_a_count_since_1970(instant, tmp_path):
    data = as_json([{"system": "S", "ondate": milliseconds(instant), "item": "x", "status": "ok"}])
    (report,), faults = read(tmp_path, "deliveries/frame.json", data, timezone="America/New_York")
    assert (iso_day(report.day), faults) == ("2026-11-03", None)


@pytest.mark.parametrize(("zone", "hour"), [("", "06"), ("Europe/Paris", "05")])
def test_a_platforms_time_with_no_zone_is_in_utc_unless_a_block_says_otherwise(zone, hour, tmp_path):
    data, block = as_json(daily_report()).replace('Z"', '"'), TableRules(files="deliveries", timezone=zone)
    (report,), _ = read(tmp_path, DAILY, data, timezone="Asia/Tokyo", tables=(block,))
    assert report.unsent[0].time == milliseconds(f"2026-11-03T{hour}:40:00Z")
