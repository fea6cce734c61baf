"""[[tables]], the forms of a table, and the advice for one that does not fit."""

import random
import tomllib
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import pyarrow as pa
import pytest

from generator.reading import limits
from generator.settings.tables import TableRules
from tests.builders import milliseconds
from tests.commands import run
from tests.reading.samples import CORRECTIONS, DELIVERIES, TABLES, as_csv, read, write
from tests.tables.support import FORMS, as_parquet, parquet, paste_advice, reasons, rows_of

RUNS = rows_of("""
    job,id,task,attempt,started,ended,status,message
    Prices,r1,,1,2026-11-03T02:00:00Z,2026-11-03T02:01:00Z,failed,No route
    Prices,r1,,2,2026-11-03T02:10:00Z,2026-11-03T02:11:00Z,success,
    Orders,r2,fetch,,2026-11-04T02:00:00Z,2026-11-04T02:00:30Z,ok,
    Orders,r2,load,,2026-11-04T02:00:30Z,2026-11-04T02:02:00Z,error,Disk full
    Orders,r2,mail,,,,skipped,
""")
KINDS = {"deliveries": TABLES[DELIVERIES], "corrections": TABLES[CORRECTIONS], "executions": RUNS}
TWO = milliseconds("2026-11-03T02:00:00Z")


def runs_in(folder, data, name="executions/log.csv", **rules):
    found, faults = read(folder, name, data, tables=(TableRules(files="executions", **rules),) if rules else ())
    assert faults is None, faults.reason()
    return found


@pytest.mark.parametrize("form", list(FORMS)[1:])
@pytest.mark.parametrize("folder", KINDS)
def test_every_form_gives_the_figures_of_the_csv_file(folder, form, content):
    path = content.write(f"{folder}/table.csv", as_csv(KINDS[folder]))
    expected = content.figures()
    path.unlink()
    write(content.path, {f"{folder}/table.{form}": FORMS[form](KINDS[folder])})
    figures = content.figures()
    assert (figures[folder], figures["unreadable"]) == (expected[folder], [])
    assert figures["findings"] == expected["findings"]


def test_rows_of_runs_become_runs_tries_and_tasks(content):
    content.write("executions/log.csv", as_csv(RUNS))
    figures = content.figures()["executions"]
    assert [figures[name] for name in ("executions", "complete", "tasks", "tasks_failed")] == [2, 1, 3, 1]


def test_a_block_names_columns_values_statuses_and_times(content):
    content.write("executions/nightly/a.csv", "run_ts;code\n03-NOV-26 02.00;2\n04-NOV-26 23.30;7\n")
    content.settings("""
        [[tables]]
        files = "executions/nightly/*.csv"
        columns = { started = "run_ts", status = "code" }
        values = { job = "Nightly prices" }
        statuses = { "2" = "failed", "*" = "complete" }
        time_format = "%d-%b-%y %H.%M"
        timezone = "America/New_York"
    """)
    by_day = [content.figures("--from", day, "--to", day)["executions"] for day in ("2026-11-03", "2026-11-05")]
    assert [(each["execution_error"], each["complete"]) for each in by_day] == [(1, 0), (0, 1)]


@pytest.mark.parametrize(
    "written",
    [
        "2026-11-03 02:00:00.0000000",
        "2026-11-03 03:00:00.000123+01",
        "2026-11-03 02:00:00 UTC",
        "03-NOV-26 02.00.00.000000000 AM",
        "03-NOV-26 03.00.00.000000 AM +01:00",
        "Nov  3 2026  2:00AM",
        "Tue Nov  3 02:00:00 UTC 2026",
        "20261103020000",
        "20261103_020000",
        *(str(TWO * 10**power // 1000) for power in (0, 3, 6, 9)),
        f"{TWO // 1000}.0001",
        f"/Date({TWO})/",
    ],
)
def test_times_as_databases_and_scripts_write_them(written, tmp_path):
    (only,) = runs_in(tmp_path, f"job,started,status\nA,{written},ok\n")
    assert only.started == TWO


@pytest.mark.parametrize("wall", ["2026-03-29 01:30:00", "2026-10-25 01:30:00", "2026-10-25 02:00:00.5"])
def test_a_column_of_times_is_read_as_each_would_be_when_the_clocks_change(wall, tmp_path):
    data = f"job,started,status\nA,{wall},ok\nB,{wall.replace('-', '/')},ok\n"
    quick, slow = runs_in(tmp_path, data, timezone="Europe/London")
    assert quick.started == slow.started


@pytest.mark.parametrize(
    ("header", "good", "bad"),
    [("exit_code", "0", "-1"), ("rc", "0", "137"), ("success", "t", "f"), ("IsError", "0", "1")],
)
def test_a_columns_name_says_what_its_flags_and_codes_mean(header, good, bad, tmp_path):
    data = f"job,started,{header}\nA,2026-11-03,{good}\nB,2026-11-03,{bad}\n"
    found = runs_in(tmp_path, data, columns={"status": header})
    assert [each.status for each in found] == ["Complete", "Execution Error"]


@pytest.mark.parametrize(
    ("written", "seconds"), [("90", 90), ("1.5", 1.5), ("00:01:30", 90), ("1 day 00:00:01", 86401)]
)
def test_a_duration_stands_for_the_end(written, seconds, tmp_path):
    (only,) = runs_in(tmp_path, f"job,started,status,duration\nA,2026-11-03,ok,{written}\n")
    assert only.ended - only.started == seconds * 1000


@pytest.mark.parametrize(
    "started",
    [
        pa.array([TWO], pa.timestamp("ms")),
        pa.array([TWO * 10**6], pa.timestamp("ns", "Asia/Tokyo")),
        pa.array([datetime(2026, 11, 3, 2, tzinfo=UTC)]),
        pa.array([TWO // 1000]),
        pa.array([TWO / 1000]),
        pa.array([float(TWO)]),
    ],
    ids=lambda column: str(column.type),
)
def test_parquets_own_types(started, tmp_path):
    columns = {"job": pa.array(["A"]).dictionary_encode(), "started": started, "status": [False], "id": [7]}
    columns |= {"attempt": [Decimal(2)], "duration": [timedelta(seconds=90)], "extra": [{"a": [date(2026, 1, 1)]}]}
    (only,) = runs_in(tmp_path, parquet(pa.table(columns)), "executions/log.parquet")
    assert (only.started, only.ended, only.status, only.id, only.attempt) == (
        TWO,
        TWO + 90_000,
        "Execution Error",
        "7",
        2,
    )


@pytest.mark.parametrize(("limit", "value"), [("RECORDS", 999), ("PARQUET_TEXT_BYTES", 1 << 19)])
def test_parquet_past_a_limit_is_refused(limit, value, tmp_path, monkeypatch):
    data = as_parquet([["job", "started", "status", "message"], *[["A", "2026-11-03", "ok", "x" * 1000]] * 1000])
    monkeypatch.setattr(limits, limit, value)
    found, faults = read(tmp_path, "executions/log.parquet", data)
    assert not found
    assert "more than the limit of" in faults.fatal


MISFITS = {
    "pg_cron.csv": """jobid,runid,job_pid,database,username,command,status,return_message,start_time,end_time
1,41,900,app,etl,CALL load(),succeeded,CALL,2026-11-03 02:00:00.00412+00,2026-11-03 02:00:09.1+00
1,42,901,app,etl,CALL load(),failed,ERROR: no table,2026-11-04 02:00:00.00377+00,2026-11-04 02:00:00.2+00
""",
    "agent.csv": """name,run_date,run_time,run_status
----,--------,--------,----------
Backup,20261103,500,1
Backup,20261104,13005,0
""",
    "nightly [v2]/2026-11-04.csv": "Nightly log\n\nRun TS;Exit code\n2026-11-03 02:00;0\n2026-11-04 02:00;3\n",
    "log.jsonl": """{"pipeline": "Zürich", "ts": 1793671200, "ok": true}
{"pipeline": "Zürich", "ts": 1793757600, "ok": false, "error": "No \\"route\\""}
""",
    "slip.csv": "job,startd,status\nA,2026-11-03,ok\nA,2026-11-04,error\n",
    "words.csv": 'job,started,status\nA,2026-11-03,ok\nA,2026-11-04,"it\'s ""odd"" \\ \x1b"\n',
}


@pytest.mark.parametrize("name", MISFITS)
def test_the_advice_for_a_table_that_does_not_fit_can_be_pasted(name, content):
    content.write(f"executions/{name}", MISFITS[name])
    paste_advice(content)
    figures = content.figures()
    assert (figures["executions"]["complete"], figures["executions"]["execution_error"]) == (1, 1)
    assert figures["unreadable"] == []


def test_files_that_differ_in_their_dates_share_one_block(content):
    for day in ("2026-11-03", "2026-11-04"):
        content.write(f"deliveries/acme_{day}.csv", f"business_date,file_name,result\n{day},orders.csv,OK\n")
    (block,) = tomllib.loads(paste_advice(content))["tables"]
    assert (block["files"], block["values"]) == ("deliveries/acme_*.csv", {"system": "acme"})
    assert content.figures()["deliveries"]["sent"] == 2


def test_a_time_of_day_stored_as_a_number_has_lost_its_first_zeros(tmp_path):
    columns = {"started": ("run_date", "run_time")}
    data = "job,run_date,run_time,status\nA,20261103,20005,ok\n"
    (only,) = runs_in(tmp_path, data, columns=columns, time_format="%Y%m%d %H%M%S")
    assert only.started == TWO + 5000


def test_a_table_in_the_wrong_folder_is_told_its_own(content):
    content.write("deliveries/log.csv", as_csv(RUNS))
    assert "It looks like a table of runs. Move it to executions/." in reasons(content.figures())


def test_a_mapped_column_that_the_file_lacks_is_reported(content):
    content.write("executions/log.csv", "job,started,status,finish\nA,2026-11-03,ok,2026-11-03\n")
    content.settings('[[tables]]\nfiles = "executions/*"\ncolumns = { ended = "finsh" }')
    figures = content.figures()
    assert (figures["executions"]["complete"], "It has no column 'finsh'" in reasons(figures)) == (1, True)


@pytest.mark.parametrize(
    ("block", "message"),
    [
        ('files = "runs/*.csv"', "files must start with one of"),
        ('files = "executions"\ncolumns = { start = "x" }', "Did you mean 'started'?"),
        ('files = "executions"\ncolumns = { item = "x" }', "a table of runs has no column 'item'"),
        ('files = "executions"\nstatuses = { x = "Compete" }', "Did you mean 'Complete'?"),
        ('files = "executions"\ntime_format = "dd/mm/yyyy"', "is not a pattern"),
        ('files = "executions"\ntimezone = "CEST"', "is unknown"),
    ],
)
def test_a_wrong_block_is_refused(block, message, content):
    content.write("executions/log.csv", as_csv(RUNS))
    content.settings(f"[[tables]]\n{block}")
    assert message in run("check", content.path, expect=2).stderr


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("folder", KINDS)
def test_damage_never_raises(folder, form, tmp_path):
    generator, clean = random.Random(f"{folder}{form}"), FORMS[form](KINDS[folder])
    clean = clean.encode() if isinstance(clean, str) else clean
    noticed = 0
    for _ in range(25):
        at, data = generator.randrange(len(clean)), bytearray(clean)
        data[at : at + generator.choice([0, 1, 1, 9, 9999])] = generator.randbytes(generator.choice([0, 1, 1, 9]))
        found, faults = read(tmp_path, f"{folder}/table.{form}", bytes(data))
        assert found or faults or form == "csv"
        noticed += bool(faults)
    assert noticed


def test_no_damage_to_a_parquet_footer_ends_the_process(tmp_path):
    clean = as_parquet([["job", "started", "status"], ["A", "2026-11-03", "ok"]])
    footer = len(clean) - 8 - int.from_bytes(clean[-8:-4], "little")
    for at in range(footer, footer + 160):
        found, faults = read(tmp_path, "executions/a.parquet", clean[:at] + bytes([clean[at] ^ 2]) + clean[at + 1 :])
        assert found or faults


ODD_CELLS = ["", "NULL", "-1", "0", "9" * 19, "1e400", "2026-02-30 01:00", "2026-11-03T24:00:00+99", "25:61", "|", "٣"]
ODD_CELLS += ["9999999999", "2099-12-31 23:59:59.999999999-23:59", "0001-01-01T00:00:00Z", "Ã©", "99:99:99", "ß" * 5000]


@pytest.mark.parametrize("folder", KINDS)
def test_odd_cells_never_stop_a_build(folder, content):
    generator, (header, *rows) = random.Random(folder), KINDS[folder]
    odd = [[generator.choice(ODD_CELLS) if generator.random() < 0.2 else cell for cell in row] for row in rows * 150]
    content.write(f"{folder}/table.csv", as_csv([header, *odd]))
    assert f"{folder}/table.csv: " in content.build(expect=3).stderr


def test_data_in_a_folder_that_is_not_read_is_named(content):
    content.write("events/2026/a.csv", "time")
    content.write("scripts/export.py", "")
    content.write("site/site.json", "{}")
    assert [problem["file"] for problem in content.figures()["unreadable"]] == ["events"]
