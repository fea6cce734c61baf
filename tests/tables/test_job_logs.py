"""Job logs as scripts, schedulers and database clients write them."""

import json
import random

import pytest

from generator.settings.tables import TableRules
from tests.builders import milliseconds
from tests.reading.samples import read
from tests.tables.support import paste_advice, reasons

HEADER = "job,started,status\n"
RUN = {"job": "load", "started": "2026-11-03T02:00:00Z", "status": "failed"}
TWO = milliseconds("2026-11-03T02:00:00Z")


def runs_in(folder, text, name="executions/log.csv", **rules):
    tables = (TableRules(files="executions", **rules),) if rules else ()
    found, faults = read(folder, name, text.encode(), tables=tables)
    assert faults is None, faults.reason()
    return found


def counts(content, *names):
    figures = content.figures()
    assert figures["unreadable"] == []
    return [figures["executions"][name] for name in names]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("ids", ["", "11223"], ids=["no ids", "ids"])
def test_a_row_for_the_start_and_one_for_the_end_are_one_run(ids, seed, content):
    events = ["01 23:58,STARTED", "02 00:03,SUCCESS", "02 23:58,STARTED", "03 00:03,FAILED", "03 23:58,STARTED"]
    rows = [f"load,{ids[at : at + 1]},2026-11-{event}\n" for at, event in enumerate(events)] * 2
    random.Random(seed).shuffle(rows)
    for number, part in enumerate((rows[:4], rows[4:])):
        content.write(f"executions/{number}.csv", "job,id,started,status\n" + "".join(part))
    assert counts(content, "executions", "complete", "failed", "stuck", "took_median_s") == [3, 1, 1, 1, 300]


def test_the_starts_and_ends_of_steps_are_the_tasks_of_one_run(content):
    events = ["fetch,02:00,start", "fetch,02:01,ok", "load,02:01,start", "load,02:03,error"]
    rows = [f"Prices,2026-11-0{day},{event}\n" for day in (3, 4) for event in events]
    content.write("executions/log.csv", "job_name,date,step,start_time,status\n" + "".join(rows))
    paste_advice(content)
    assert counts(content, "executions", "failed", "tasks", "tasks_failed", "took_median_s") == [2, 2, 4, 2, 180]


def test_a_run_that_never_ended_is_not_hidden_by_the_next(content):
    states = enumerate(["ok", "running", "ok", "ok"])
    content.write("executions/log.csv", HEADER + "".join(f"load,2026-11-03 0{at}:00,{word}\n" for at, word in states))
    assert counts(content, "executions", "stuck") == [4, 1]


@pytest.mark.parametrize(("words", "expected"), [("ok failed ok ok", [4, 1]), ("failed failed ok ok", [1, 0])])
def test_an_id_that_completes_day_after_day_is_the_jobs(words, expected, content):
    rows = [f"7,load,2026-11-0{day} 02:00,{word}\n" for day, word in enumerate(words.split(), 1)]
    content.write("executions/log.csv", "id," + HEADER + "".join(rows))
    assert counts(content, "executions", "failed") == expected


@pytest.mark.parametrize(
    ("column", "status", "outcome", "expected"),
    [
        ("conclusion", "completed", "failure", "Execution Error"),
        ("conclusion", "completed", "cancelled", "Cancelled"),
        ("result_state", "TERMINATED", "SUCCESS", "Complete"),
        ("Exit code", "finished", "1", "Execution Error"),
        ("Exit code", "finished", "0", "Complete"),
        ("Exit code", "OK", "1", "Complete"),
        ("result", "done", "120 rows", "Complete"),
        ("result", "t", "", "Complete"),
        ("result", "f", "", "Execution Error"),
        ("result", "ERROR: disk full", "", "Execution Error"),
        ("result", "Failed (exit 2)", "", "Execution Error"),
    ],
)
def test_a_status_that_says_only_over_gives_way_to_the_outcome(column, status, outcome, expected, tmp_path):
    (run,) = runs_in(tmp_path, f"job,started,status,{column}\nload,2026-11-03 02:00,{status},{outcome}\n")
    assert run.status == expected


def test_a_status_that_is_mapped_does_not_give_way(tmp_path):
    (run,) = runs_in(tmp_path, "job,started,status,rc\ncopy,2026-11-03 02:00,done,1\n", statuses={"done": "complete"})
    assert run.status == "Complete"


@pytest.mark.parametrize("word", ["F", "Error-free", "OK: 0 rows"])
def test_a_word_that_could_mean_either_is_reported(word, content):
    content.write("executions/log.csv", f"{HEADER}load,2026-11-03 02:00,{word}\n")
    assert "is not a word that Tallybook knows" in reasons(content.figures())


@pytest.mark.parametrize(
    "wrapper",
    [{"rows": [RUN]}, {"data": [RUN], "meta": {"page": 1}}, {"count": 1, "next": None, "results": [RUN]}],
)
@pytest.mark.parametrize("indent", [None, 2])
def test_wrapped_records_are_read(wrapper, indent, tmp_path):
    (run,) = runs_in(tmp_path, json.dumps(wrapper, indent=indent), "executions/log.json")
    assert (run.job, run.status, run.started) == ("load", "Execution Error", TWO)


@pytest.mark.parametrize("field", ["data", "items"])
def test_wrapped_deliveries_and_corrections_are_not_taken_for_the_platforms(field, content):
    row = {"system": "Shop", "group": "Prices", "ondate": "2026-11-03", "status": "failed"}
    content.write("deliveries/a.json", json.dumps({field: [row | {"item": "x"}]}))
    content.write("corrections/a.json", json.dumps({field: [row | {"id": "x", "day": "2026-11-04"}], "total": 1}))
    figures = content.figures()
    assert (figures["deliveries"]["failed"], figures["corrections"]["failed"], figures["unreadable"]) == (1, 1, [])


def test_a_data_frame_saved_by_columns_is_named(content):
    content.write("executions/log.json", json.dumps({name: {"0": value} for name, value in RUN.items()}))
    assert 'orient="records"' in reasons(content.figures())


@pytest.mark.parametrize(("header", "written"), [("duration_ms", "90000"), ("Took (min)", "1.5"), ("mins", "0:01:30")])
def test_a_header_may_give_the_unit_of_a_duration(header, written, tmp_path):
    text = f"job,started,status,{header}\nload,2026-11-03 02:00,ok,{written}\n"
    (run,) = runs_in(tmp_path, text, columns={"duration": header})
    assert run.ended == TWO + 90_000


def test_a_duration_of_ages_is_reported(content):
    content.write("executions/log.csv", "job,started,status,duration\nload,2026-11-03 02:00,ok,999999999 days\n")
    assert "is over a year" in reasons(content.figures())


def test_a_record_with_a_list_of_its_own_is_no_wrapper(tmp_path):
    (run,) = runs_in(tmp_path, json.dumps({"items": [{"sku": 1}], **RUN}), "executions/log.json")
    assert run.job == "load"


@pytest.mark.parametrize(
    "printed",
    [
        " job  |     started      | status\n------+------------------+-------\n"
        " load | 2026-11-03 02:00 | ok\n(1 row)\n\n",
        "+---+---+---+\n| job | started | status |\n+---+---+---+\n| load | 2026-11-03 02:00 | ok |\n+---+---+---+\n",
        "job,started,status\n---,-------,------\nload,2026-11-03 02:00:00.000,ok\n\n(1 rows affected)",
    ],
    ids=["psql", "mysql", "sqlcmd"],
)
def test_what_a_database_client_prints_is_a_table(printed, tmp_path):
    (run,) = runs_in(tmp_path, printed, "executions/log.txt")
    assert (run.job, run.status, run.started) == ("load", "Complete", TWO)


def test_a_text_file_with_other_names_gets_a_block(content):
    content.write("executions/log.txt", "JobName|StartTime|Result\nload|2026-11-03 02:00|OK\n")
    paste_advice(content)
    assert counts(content, "complete") == [1]


def test_a_row_of_data_is_not_offered_as_a_header(content):
    content.write("executions/log.csv", "2026-11-03 02:00:01,backup,OK\n")
    assert "Name the columns in a header row" in reasons(content.figures())


def test_times_of_day_are_on_the_date_and_an_end_follows_its_start(tmp_path):
    rows = "load,2026-11-02,23:50,00:10,ok\nload,never mind,2026-11-03 02:00,02:10,ok\n"
    found = runs_in(tmp_path, "job,date,started,ended,status\n" + rows)
    assert [((run.started - TWO) / 60_000, (run.ended - TWO) / 60_000) for run in found] == [(-130, -110), (0, 10)]


@pytest.mark.parametrize("written", ["1m 5s", "PT1M5S", "P0DT0H1M5S", "65 sec", "1 minute 5 seconds", "65000ms", "65s"])
def test_a_duration_may_have_units(written, tmp_path):
    (run,) = runs_in(tmp_path, f"job,started,status,duration\nload,2026-11-03 02:00,ok,{written}\n")
    assert run.ended == TWO + 65_000


@pytest.mark.parametrize(
    "written",
    [
        "Tue Nov  3 03:00:00 CET 2026",
        "Tue 03 Nov 2026 03:00:00 AM CET",
        "2026-11-02 21:00:00 -0500 EST",
        "2026-11-03 02:00:00 +0000 UTC",
        "2026-11-03_03-00-00",
        "2026-11-03-03.00.00.000000",
    ],
)
def test_times_as_shells_and_databases_write_them(written, tmp_path):
    (run,) = runs_in(tmp_path, f"{HEADER}load,{written},ok\n", timezone="Europe/Berlin")
    assert run.started == TWO


def test_the_name_of_another_zone_is_reported(content):
    content.write("executions/log.csv", f"{HEADER}load,2026-11-03 02:00:00 CST,ok\n")
    assert "Name its zone with `timezone`" in reasons(content.figures())
