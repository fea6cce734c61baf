import csv
import io

import openpyxl
import pytest

from tests.builders import event
from tests.commands import run

EARLY, NOON, LATE = "2026-11-02T12:00:00Z", "2026-11-03T12:00:00Z", "2026-11-04T12:00:00Z"


def keys(content):
    return [row["traceKey"] for row in csv.DictReader(io.StringIO(run("events", content.path, "--raw").stdout))]


def join_with_cat(paths):
    paths[0].with_name("both.csv").write_bytes(b"".join(path.read_bytes() for path in paths))


def join_as_sheets(paths):
    book = openpyxl.Workbook()
    for path in paths:
        sheet = book.create_sheet()
        for row in csv.reader(path.read_text().splitlines()):
            sheet.append(row)
    book.save(paths[0].with_name("both.xlsx"))


@pytest.fixture(params=[join_with_cat, join_as_sheets])
def joined(request, content):
    def join(*downloads):
        paths = [content.events(f"{number}.csv", rows) for number, rows in enumerate(downloads)]
        request.param(paths)
        for path in paths:
            path.unlink()

    return join


def test_downloads_joined_in_one_file_count_as_they_do_apart(content, joined):
    twice = [event(NOON, traceKey="twice")] * 2
    joined([event(EARLY, traceKey="early"), *twice], [*twice, event(LATE, traceKey="late")])
    assert keys(content) == ["early", "twice", "twice", "late"]


def test_the_time_between_joined_downloads_is_not_covered(content, joined):
    joined([event(EARLY)], [event(LATE)])
    summary = content.figures("--from", "2026-11-02", "--to", "2026-11-04")
    assert summary["flow_events"]["production"]["days_not_covered"] == 1


@pytest.mark.parametrize("names", [("a.csv", "b.csv"), ("b.csv", "a.csv")])
@pytest.mark.parametrize(
    ("column", "stored", "saved"),
    [
        ("traceKey", "000123", "123"),
        ("traceKey", "000", "0"),
        ("traceKey", "1200", "1200.0"),
        ("traceKey", "1.50", "1.5"),
        ("traceKey", "NA", ""),
        ("code", "0401", "401.0"),
    ],
)
def test_a_copy_that_was_saved_again_counts_once_with_its_keys_as_stored(content, names, column, stored, saved):
    original = [event(NOON, **{column: stored}), event(NOON, traceKey="other")]
    content.events(names[0], original)
    content.events(names[1], [event(NOON, **{column: saved}), event(NOON, traceKey="other")])
    assert sorted(keys(content)) == sorted(row["traceKey"] for row in original)


@pytest.mark.parametrize(("one", "other"), [("12", "120"), ("100", "1"), ("1.05", "1.5"), ("A01", "A1")])
def test_different_keys_of_one_instant_are_different_events(content, one, other):
    content.events("a.csv", [event(NOON, traceKey=one)])
    content.events("b.csv", [event(NOON, traceKey=other)])
    assert keys(content) == [one, other]
