import csv
import io
import json
import socket
import sqlite3
import tracemalloc
from contextlib import closing

import pytest

from generator.sources.sql import database as sql_database
from tests.commands import run

RUNS = "SELECT * FROM log WHERE date(started) BETWEEN :first AND :last"
AUGUST = ("2026-08-01", "2026-08-31")


class Database:
    """A SQLite file, with what `Site` needs of a server."""

    def __init__(self, path):
        self.path = path
        self.login = {"JOBS_URL": f"sqlite:///{path}"}
        self.query, self.into, self.tables = RUNS, "executions", ""
        self.run("CREATE TABLE log (job, id, started, status, message)")

    @property
    def settings(self):
        keys = f'url_env = "JOBS_URL"\ninto = "{self.into}"\nquery = {json.dumps(self.query)}'
        return f"[pull.sql.jobs]\n{keys}\n{self.tables}"

    def run(self, statement, *rows):
        with closing(sqlite3.connect(self.path)) as connection, connection:
            return (connection.executemany(statement, rows) if rows else connection.execute(statement)).fetchall()

    def add(self, run_id, started, status="ok", message=None):
        self.run("INSERT INTO log VALUES ('prices', ?, ?, ?, ?)", (run_id, started, status, message))


@pytest.fixture
def database(site, tmp_path):
    return site.add(Database(tmp_path / "jobs.db"))


def stored(site, *columns, folder="executions/jobs"):
    files = site.stored(folder)
    rows = [row for name in sorted(files) for row in csv.DictReader(io.StringIO(files[name].decode(), ""))]
    return [tuple(row[name] for name in columns or ("id", "status")) for row in rows]


def executions(site, tmp_path):
    out = tmp_path / "site"
    run("build", site.content, "--out", out, "--as-of", "2026-11-05", "--period", "2026-11")
    return json.loads((out / "2026-11" / "summary.json").read_text())["executions"]


def test_rows_are_stored_by_their_day_in_the_sites_zone_and_build(site, database, tmp_path):
    database.add("1", "2026-11-02 09:00:00", message='two\r\nlines, "quoted"')
    database.add("2", "2026-11-03T00:30:00+02:00", "failed")
    database.add("3", "2026-11-04 23:00:00")
    database.add("4", "2026-11-05 01:00:00")

    assert "SQL jobs: done; 2 new" in site.pull()
    assert set(site.stored()) == {"executions/jobs/2026-11-02.csv", "executions/jobs/2026-11-04.csv"}
    assert stored(site, "started", "message") == [
        ("2026-11-02 09:00:00", 'two\r\nlines, "quoted"'),
        ("2026-11-03T00:30:00+02:00", ""),
        ("2026-11-04 23:00:00", ""),
    ]
    assert executions(site, tmp_path)["executions"] == 3


def test_overlapping_pulls_keep_what_was_purged_and_repeat_nothing(site, database):
    for day in range(1, 8):
        database.add(str(day), f"2026-11-0{day} 09:00:00")
        database.add(f"{day}b", f"2026-11-0{day} 21:00:00")
        database.run(f"DELETE FROM log WHERE started < datetime('2026-11-0{day} 12:00', '-1 day')")
        site.pull(("2026-11-01", f"2026-11-0{day}"))
    assert stored(site, "id") == [(f"{day}{letter}",) for day in range(1, 8) for letter in ("", "b")]
    assert not (site.content / "superseded").exists()


def test_a_row_changed_in_place_is_replaced_and_its_old_file_is_kept(site, database):
    database.add("1", "2026-11-02 09:00:00", "failed")
    site.pull()
    database.run("UPDATE log SET status = 'ok'")
    assert "1 changed" in site.pull()
    assert stored(site) == [("1", "ok")]
    assert b"failed" in b"".join(site.stored("superseded").values())


def test_a_file_saved_with_other_line_ends_and_a_byte_order_mark_is_not_rewritten(site, database):
    database.add("1", "2026-11-02 09:00:00", message="Müller")
    site.pull()
    path = site.content / "executions/jobs/2026-11-02.csv"
    path.write_text(path.read_text("utf-8"), "utf-8-sig", newline="\n")
    assert "done; 1 unchanged" in site.pull()


@pytest.mark.parametrize(
    "saved",
    [
        "job;id;started;status\nprices;1;2026-11-02 09:00:00;ok\n",
        "Runs,,,\njob,id,started,status\nprices,1,2026-11-02 09:00:00,ok\n",
    ],
)
def test_a_file_that_merging_would_garble_is_left_as_it_is(site, database, saved):
    database.add("2", "2026-11-02 10:00:00")
    site.pull()
    path = site.content / "executions/jobs/2026-11-02.csv"
    path.write_text(saved)
    assert "2026-11-02.csv: its columns do not match the query's" in site.pull(expect=1)
    assert path.read_text() == saved


def test_an_earlier_try_that_was_purged_stays(site, database):
    database.add("1", "2026-11-02 09:00:00", "failed")
    database.add("1", "2026-11-02 09:10:00")
    site.pull()
    database.run("DELETE FROM log WHERE status = 'failed'")
    site.pull()
    assert stored(site) == [("1", "failed"), ("1", "ok")]


@pytest.mark.parametrize("started", ["2026-08-10 23:50:00", "2026-08-11 00:10:00", "2026-11-03 09:00:00"])
def test_an_unfinished_run_is_read_again_after_it_has_left_the_period(site, database, tmp_path, started):
    database.add("1", "2026-08-10 23:50:00", "queued")
    site.pull(AUGUST)
    database.run(f"UPDATE log SET status = 'failed', started = '{started}'")
    site.pull()
    assert stored(site, "started", "status") == [(started, "failed")]
    executions(site, tmp_path)


def test_a_run_whose_end_is_a_row_of_its_own_is_not_read_again(site, database):
    database.add("1", "2026-08-10 09:00:00", "running")
    database.add("1", "2026-08-10 09:00:00")
    site.pull(AUGUST)
    assert "gave no rows" in site.pull()


def test_a_query_that_compares_times_with_the_last_day_still_gets_that_day(site, database):
    database.query = "SELECT * FROM log WHERE started BETWEEN :first AND :last"
    database.add("1", "2026-11-04 09:00:00")
    site.pull()
    assert stored(site) == [("1", "ok")]


def test_a_task_with_no_time_is_kept_with_its_run(site, database):
    database.query = (
        f"SELECT *, '' AS task FROM ({RUNS}) UNION SELECT job, id, NULL, 'skipped', '', 'send' FROM ({RUNS})"
    )
    database.add("1", "2026-11-03 09:00:00")
    site.pull()
    assert set(site.stored()) == {"executions/jobs/2026-11-03.csv"}
    assert stored(site, "task") == [("send",), ("",)]


def test_a_row_with_no_day_waits_in_a_file_of_its_own_until_it_has_one(site, database, tmp_path):
    database.query = f"{RUNS} OR started IS NULL"
    database.add("1", None, "queued")
    assert "1 row could not be placed on a day. See executions/jobs/undated.csv" in site.pull()
    assert stored(site) == [("1", "queued")]
    database.run("UPDATE log SET status = 'ok', started = '2026-11-03 09:00:00'")
    site.pull()
    assert stored(site) == [("1", "ok")]
    assert executions(site, tmp_path)["executions"] == 1


def test_other_names_get_a_block_that_makes_the_next_pull_work(site, database):
    database.query = f"SELECT job AS job_name, started AS start_time, status FROM ({RUNS})"
    database.add("1", "2026-11-03 09:00:00")
    said = site.pull(expect=1)
    assert not site.stored()
    database.tables = said[said.index("[[tables]]") : said.index("SQL jobs: incomplete")]
    site.pull()
    assert stored(site, "job_name", "status") == [("prices", "ok")]


def test_a_query_whose_columns_change_keeps_the_purged_rows(site, database):
    database.add("1", "2026-11-03 09:00:00")
    site.pull()
    database.run("DELETE FROM log")
    database.add("2", "2026-11-03 10:00:00")
    database.query = f"SELECT 'at 10:30 :sharp' AS remark, job AS JOB, id, started, status FROM ({RUNS})"
    site.pull()
    assert stored(site, "JOB", "id", "remark") == [("prices", "1", ""), ("prices", "2", "at 10:30 :sharp")]


@pytest.mark.parametrize(
    ("into", "columns", "waiting"),
    [
        ("deliveries/shop", "date(started) AS ondate, 'Shop' AS system, id AS item", "pending"),
        ("corrections/shop", "date(started) AS day, 'Prices' AS \"group\", id, '2026-08-01' AS ondate", "on hold"),
        (
            "corrections/shop",
            "date(started) AS day, 'Prices' AS \"group\", id, '2026-08-01' AS ondate",
            "approved, to send",
        ),
    ],
)
def test_deliveries_and_corrections_that_waited_are_read_again(site, database, into, columns, waiting):
    database.into, database.query = into, f"SELECT {columns}, status FROM ({RUNS})"
    database.add("1", "2026-08-10 09:00:00", waiting)
    site.pull(AUGUST)
    database.run("UPDATE log SET status = 'sent'")
    site.pull()
    assert stored(site, "status", folder=into) == [("sent",)]


@pytest.mark.parametrize("query", ["DELETE FROM log WHERE :first < :last RETURNING *", f"{RUNS}; DELETE FROM log"])
def test_a_query_cannot_change_the_database(site, database, query):
    database.add("1", "2026-11-03 09:00:00")
    database.query = query
    assert "must be one SELECT that changes nothing" in site.pull(expect=1)
    assert database.run("SELECT count(*) FROM log") == [(1,)]


def test_a_missing_sqlite_file_is_not_made(site, database):
    database.path.unlink()
    assert "JOBS_URL names no SQLite file" in site.pull(expect=1)
    assert not database.path.exists()


@pytest.mark.parametrize(
    "address",
    [
        "postgres://etl7:s3cr3t@127.0.0.1:{}/ledger9",
        "postgresql://etl7:x@s3cr3t@127.0.0.1:{}/ledger9",
        "postgresql://etl7:s3cr3t",
        "nosuch://etl7:s3cr3t@127.0.0.1:{}/ledger9",
        "host=127.0.0.1 port={} user=etl7 password=s3cr3t",
    ],
)
def test_no_part_of_an_address_is_shown(site, database, address):
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        port = refusing.getsockname()[1]
        said = site.pull(expect=1, env={"JOBS_URL": address.format(port)})
    assert "JOBS_URL" in said
    assert not [part for part in ("etl7", "s3cr3t", "127.0.0.1", str(port), "ledger9") if part in said]


def test_a_damaged_file_is_left_as_it_is_and_other_days_are_pulled(site, database):
    database.add("1", "2026-11-02 09:00:00")
    site.pull()
    damaged = site.content / "executions/jobs/2026-11-02.csv"
    damaged.write_text("job,id,started,status,message\nprices,1,2026-1")
    database.add("2", "2026-11-03 09:00:00")

    assert site.pull(expect=3).count("2026-11-02.csv: the stored file cannot be read") == 1
    assert damaged.read_text().endswith("2026-1")
    assert "2026-11-03.csv" in site.stored("executions/jobs")


def test_a_large_result_is_never_held_whole(site, database, monkeypatch):
    monkeypatch.setattr(sql_database, "ROWS_AT_ONCE", 100)
    rows = [(number, f"2026-08-{1 + number % 31:02} 09:00:00", "x" * 5000) for number in range(3100)]
    database.run("INSERT INTO log VALUES ('prices', ?, ?, 'ok', ?)", *rows)
    site.pull()  # Imports are not what is measured.
    tracemalloc.start()
    try:
        site.pull(AUGUST)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert len(stored(site)) == 3100
    assert peak < 3100 * 5000 / 2


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("query", "SELECT * FROM log WHERE started > :first", "by the days :first and :last"),
        ("query", "SELECT * FROM log WHERE started BETWEEN :first::date AND :last", "CAST(:first AS date)"),
        ("into", "executions/../..", "into must be deliveries, corrections or executions"),
        ("tables", '[pull.sql.b]\nurl_env="A"\ninto="executions/jobs"\nquery=":first :last"', "two queries"),
        ("tables", '[pull.sql.b]\nurl_env="sqlite:///x"\ninto="executions"\nquery=":first :last"', "url_env must name"),
    ],
)
def test_wrong_settings_are_refused(site, database, key, value, message):
    setattr(database, key, value)
    assert message in site.pull(expect=2)
