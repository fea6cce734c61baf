import json
from urllib.parse import urlsplit

import psycopg
import pytest

from tests.live.content import Content
from tests.live.tools import postgres

QUERY = "SELECT * FROM job_log WHERE began::date BETWEEN :first AND :last AND job LIKE '%'"
SETTINGS = """
timezone = "Asia/Tokyo"

[pull.sql.jobs]
url_env = "JOBS_URL"
into = "executions"
query = {}

[[tables]]
files = "executions/jobs/*.csv"
columns = {{ started = "began", duration = "took" }}
"""
OWN_COUNTS = """
SELECT count(*) AS executions,
       count(*) FILTER (WHERE status = 'succeeded') AS complete,
       count(*) FILTER (WHERE status = 'failed') AS failed,
       count(*) FILTER (WHERE status = 'skipped') AS not_execute,
       count(*) FILTER (WHERE status = 'running') AS in_progress
FROM (SELECT DISTINCT ON (id) status FROM job_log ORDER BY id, attempt DESC) AS last_attempts
"""


@pytest.fixture(scope="module")
def address():
    with postgres() as address:
        yield address


@pytest.fixture
def database(address):
    """Holds 30,000 runs of the last five days, which is more than one batch. Every tenth is tried twice."""
    with psycopg.connect(address, autocommit=True, row_factory=psycopg.rows.dict_row) as connection:
        connection.execute("""
            DROP TABLE IF EXISTS job_log;
            CREATE TABLE job_log AS
            SELECT 'job ' || n % 7 AS job, md5(n::text)::uuid AS id, 1 AS attempt,
                   now() - interval '1 hour' - n * interval '14 seconds' AS began, interval '90.5 seconds' AS took,
                   CASE WHEN n % 5 = 0 THEN 'failed' WHEN n % 11 = 0 THEN 'skipped' WHEN n = 29999 THEN 'running'
                        ELSE 'succeeded' END AS status,
                   n % 10 = 0 AS is_retried
            FROM generate_series(1, 30000) AS n;
            INSERT INTO job_log
            SELECT job, id, 2, began + interval '5 minutes', took, 'succeeded', false FROM job_log WHERE is_retried
        """)
        yield connection


def content_for(folder, query=QUERY):
    return Content(folder, SETTINGS.format(json.dumps(query)))


def test_counts_are_postgresqls_own_even_after_it_has_purged(tmp_path, address, database):
    content, login = content_for(tmp_path), {"JOBS_URL": address}
    content.pull(login)
    own = database.execute(OWN_COUNTS).fetchone()
    assert all(own.values())
    assert content.counts(*own, "took_median_s") == own | {"took_median_s": 90.5}

    database.execute("UPDATE job_log SET status = 'failed' WHERE status = 'running'")
    own = database.execute(OWN_COUNTS).fetchone()
    database.execute("DELETE FROM job_log WHERE status = 'skipped' OR is_retried")
    content.pull(login, "--period", "last-2-days")
    assert content.counts(*own) == own
    assert content.stored_text().count("+09:00") >= 33000
    assert urlsplit(address).password not in content.stored_text()


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM job_log WHERE began::date BETWEEN :first AND :last RETURNING *",
        "SELECT *, forget() FROM job_log WHERE began::date BETWEEN :first AND :last",
        f"{QUERY}; COMMIT; DELETE FROM job_log",
    ],
)
def test_postgresql_refuses_a_query_that_would_change_it(tmp_path, address, database, query):
    database.execute("CREATE OR REPLACE FUNCTION forget() RETURNS int AS 'DELETE FROM job_log; SELECT 1' LANGUAGE sql")
    said = content_for(tmp_path, query).pull({"JOBS_URL": address}, expect=1)
    assert "must be one SELECT that changes nothing" in said
    assert ("read-only transaction" in said) == ("forget" in query)
    assert database.execute("SELECT count(*) FROM job_log").fetchone() == {"count": 33000}


def test_a_refused_login_gives_the_cause_and_not_the_address(tmp_path, address):
    parts = urlsplit(address)
    said = content_for(tmp_path).pull({"JOBS_URL": address.replace(parts.password, "wrong-31f0")}, expect=1)
    assert "password authentication failed" in said
    assert not [part for part in ("wrong-31f0", parts.hostname, str(parts.port), parts.username) if part in said]
