"""Records and files that cannot be read: what is said, and what is kept."""

import gzip
import hashlib
import io
import os
import zipfile

import openpyxl
import pytest

from generator.errors import UsageError
from generator.reading import scan
from generator.settings.sources import CorrectionsMappings
from tests.commands import figures, run
from tests.reading.samples import (
    CLEAN,
    CORRECTIONS,
    DAILY,
    DELIVERIES,
    EVENTS,
    EXECUTIONS,
    LOG,
    NOTE,
    RECORDS,
    SAVED_LOG,
    TABLES,
    WEEK,
    as_json,
    as_lines,
    as_xlsx,
    built,
    corrections_log,
    daily_report,
    execution,
    read,
    write,
)


def zipped(name, text):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(name, text)
    return data.getvalue()


def endless_duration():
    workbook, data = openpyxl.Workbook(), io.BytesIO()
    workbook.active.cell(1, 1, -1e15).number_format = "[h]:mm"
    workbook.save(data)
    return data.getvalue()


BAD_FILES = {
    "empty": (DAILY, "", "The file is empty. Download it again"),
    "empty once unpacked": (EVENTS, gzip.compress(b""), "The file is empty"),
    "a login page": (DAILY, "<!DOCTYPE html><title>Sign in</title>", "It is a web page"),
    "an error in words": (DAILY, "Unauthorized", "JSON is malformed"),
    "UTF-16 with no mark": (DAILY, CLEAN[DAILY].encode("utf-16-le"), "UTF-16 with no byte order mark"),
    "xls": (DELIVERIES, b"\xd0\xcf\x11\xe0" + bytes(50), "an .xls file"),
    "zip": (DELIVERIES, zipped("table.csv", CLEAN[DELIVERIES]), "It is a zip file"),
    "a cut workbook": (DELIVERIES, as_xlsx(TABLES[DELIVERIES])[:-99], "damaged workbook"),
    "a workbook that its parser cannot bear": (DELIVERIES, endless_duration(), "damaged workbook"),
    "a slip on a second sheet": (
        DELIVERIES,
        as_xlsx(TABLES[DELIVERIES], [["system", "ondate", "itme", "status", "time"]]),
        "has the column item. The nearest has: system, ondate, itme",
    ),
    "a missing column": (DELIVERIES, CLEAN[DELIVERIES].replace("item", "thing"), "has the column item. The nearest"),
    "a column twice": (DELIVERIES, CLEAN[DELIVERIES].replace("group", "Status"), "Two columns are named 'status'"),
    "the wrong folder": (DAILY, CLEAN[EXECUTIONS], "right folder"),
    "jq's stream": (DAILY, as_json(daily_report()) * 2, "in an array, or each on one line"),
    "PowerShell's default depth": (DAILY, as_json({"data": {"items": "System.Object[]"}}), "-Depth 100"),
    "no encapsulation": (EXECUTIONS, '{"price": 3}', "encapsulation off"),
    "unknown fields": (LOG, CLEAN[LOG].replace('"status"', '"state"'), "Set `status` under [corrections.fields]"),
    "a log with no time": (SAVED_LOG, "started\nfailed\n", "No line starts with a time and a level"),
    "a log with no ids": ("executions/check.log", CLEAN[SAVED_LOG], "executions/EXECUTION_ID/TASK/LOGIC.log"),
    "a note with no date": (NOTE, "Some words.", "The note has no date"),
    "a note's unknown key": (NOTE, "---\ndat: 2026-11-03\n---\n", "Did you mean 'date'?"),
    "a note from Word": (NOTE, zipped("word/document.xml", ""), "not Markdown text"),
}


@pytest.mark.parametrize("kind", BAD_FILES)
def test_a_bad_file_is_named_with_its_cause(kind, tmp_path):
    name, data, cause = BAD_FILES[kind]
    _, faults = read(tmp_path, name, data)
    assert cause in faults.reason()


def test_bad_files_stop_nothing_and_are_named_everywhere(tmp_path):
    bad = {f"{folder}/bad.json": '{"cut' for folder in ("deliveries", "corrections", "flow-events", "executions")}
    clean = figures(write(tmp_path / "content", CLEAN), *WEEK)
    content = write(tmp_path / "content", bad)
    result = run("build", content, "--out", tmp_path / "site", *WEEK, expect=3)
    summary = figures(content, *WEEK)
    for name in bad:
        assert f"{name}: line 1: The JSON is cut off" in result.stderr
        assert name in (tmp_path / "site/sources.html").read_text()
    assert "corrections/bad.json" in (tmp_path / "site/index.html").read_text()
    assert (summary["complete"], {each["file"] for each in summary["unreadable"]}) == (False, set(bad))
    assert (summary["deliveries"]["sent"], summary["executions"]) == (clean["deliveries"]["sent"], clean["executions"])


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("deliveries/INTEGRATION_GAS_2026-11-05.json", True),
        ("deliveries/INTEGRATION_GAS_2025-03-05.json", False),
        ("deliveries/saved 2026-03-05.csv", True),
        ("flow-events/events-2026-10-31.csv", True),
        ("flow-events/events-2026-10-20.csv", False),
    ],
)
def test_an_unreadable_file_counts_unless_its_name_places_it_elsewhere(name, counts, tmp_path):
    unreadable = figures(write(tmp_path, CLEAN | {name: ""}), *WEEK)["unreadable"]
    assert [each["file"] for each in unreadable] == [name] * counts


@pytest.mark.parametrize(
    ("name", "remedy"),
    [
        ("groups.json.txt", "Rename it to groups.json"),
        ("groups.json.gz", "Rename it to groups.json"),
        ("report.csv", "Move it into one of"),
        ("flow_events/a.csv", "Rename it to flow-events"),
    ],
)
def test_data_under_a_name_that_is_not_read_is_reported(name, remedy, tmp_path):
    (problem,) = figures(write(tmp_path, {name: "[]"}), *WEEK)["unreadable"]
    assert remedy in problem["reason"]


def test_what_is_no_ordinary_file_is_reported_and_litter_is_not(tmp_path):
    write(tmp_path, CLEAN | {f"deliveries/{name}": "x" for name in (".DS_Store", "Thumbs.db", "~$table.xlsx")})
    os.mkfifo(tmp_path / "deliveries/pipe")
    (tmp_path / "deliveries/broken").symlink_to("nowhere")
    (tmp_path / "deliveries/loop").symlink_to(".")
    unreadable = figures(tmp_path, *WEEK)["unreadable"]
    assert [each["file"] for each in unreadable] == ["deliveries/broken", "deliveries/pipe"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("block_bytes", [scan.BLOCK_BYTES, 4096])
def test_a_bad_json_line_costs_only_itself(encoding, block_bytes, tmp_path, monkeypatch):
    monkeypatch.setattr(scan, "BLOCK_BYTES", block_bytes)
    good = [as_lines([execution(name)]) for name in "ABCDEF"]
    text = good[0][50:] + "".join(good[:3]) + "\n[1]\n" + "".join(good[3:]) + good[0][:90]
    executions, faults = read(tmp_path, EXECUTIONS, text.encode(encoding))
    assert ("".join(each.id for each in executions), faults.lines) == ("ABCDEF", [1, 6, 10])
    assert "line 10: The JSON is cut off" in faults.reason()


def test_json_lines_may_be_longer_than_a_block(tmp_path, monkeypatch):
    monkeypatch.setattr(scan, "BLOCK_BYTES", 200)
    executions, faults = read(tmp_path, EXECUTIONS, as_lines(RECORDS[EXECUTIONS]))
    assert (len(executions), faults) == (2, None)


def test_a_bad_element_of_an_array_is_reported_at_its_line(tmp_path):
    text = as_json([execution("A"), {"stray": 1}, execution("B")])
    executions, faults = read(tmp_path, EXECUTIONS, text)
    assert [each.id for each in executions] == ["A", "B"]
    assert faults.lines == [text.splitlines().index('  "stray": 1')]


def test_malformed_json_is_reported_at_the_line_of_the_fault(tmp_path):
    _, faults = read(tmp_path, DAILY, '{\n"items": [],\n"count": NaN\n}')
    assert faults.reason().startswith("line 3: JSON is malformed")


def test_a_document_cut_anywhere_is_never_taken_as_whole(tmp_path):
    whole = CLEAN[DAILY].strip().encode()
    for size in range(1, len(whole), 7):
        reports, faults = read(tmp_path, DAILY, whole[:size])
        assert reports == []
        assert "cut off" in faults.reason(), size


@pytest.mark.parametrize("field", ["errorMessage", "ErrorMessage"])
@pytest.mark.parametrize(("name", "record"), [(DAILY, daily_report()), (LOG, corrections_log())], ids=["daily", "log"])
def test_an_error_that_the_platform_stored_is_reported(field, name, record, tmp_path):
    kept, faults = read(tmp_path, name, as_lines([record | {field: ""}, record | {field: "Timed out"}]))
    assert (len(kept), faults.lines) == (1, [2])
    assert "'Timed out'" in faults.reason()


def test_a_bad_entry_costs_only_itself(tmp_path):
    stored = corrections_log()
    stored["data"]["entries"].append({"key": "TTF|2026-11-02", "status": "parked"})
    (log,), faults = read(tmp_path, LOG, as_json(stored))
    assert len(log.entries) == 1
    assert "Entry 2 of the log of 2026-11-03: The status 'parked'" in faults.reason()


def test_a_status_can_be_mapped_only_to_a_known_one(tmp_path):
    mappings = CorrectionsMappings(statuses={"failed": "Too Old"})
    logs, faults = read(tmp_path, CORRECTIONS, CLEAN[CORRECTIONS], corrections=mappings)
    assert ([entry.status for log in logs for entry in log.entries], faults) == (["too old", "to send"], None)
    with pytest.raises(UsageError, match="'to send' of corrections cannot be 'queued'"):
        read(tmp_path, CORRECTIONS, CLEAN[CORRECTIONS], corrections=CorrectionsMappings(statuses={"to send": "queued"}))


@pytest.mark.parametrize("data", [b"", gzip.compress(b""), "\r\n".encode("utf-16")], ids=["plain", "gzip", "utf-16"])
def test_a_logic_may_log_nothing(data, tmp_path):
    (log,), faults = read(tmp_path, SAVED_LOG, data)
    assert (log.step, log.lines, faults) == ("check", [], None)


def test_the_lines_of_a_saved_log(tmp_path):
    text = (
        "\x1b[31m2026-11-03T05:00:01Z\tError\x1b[0m\tplaintext\tFailed\n  at line 3\n"
        "2026-13-03T05:00:02Z Info plaintext In no month\n"
        '2026-11-03T05:00:03Z  WARNING  json  {"a": 1}\n'
        "2026-11-03T05:0"
    )
    (log,), faults = read(tmp_path, SAVED_LOG, text)
    assert [(line.level, line.message) for line in log.lines] == [
        ("Error", "Failed\n  at line 3"),
        ("Warn", '{"a": 1}'),
    ]
    assert faults.lines == [3, 5]


def test_a_file_that_was_read_in_part_is_listed_with_the_digest_of_all_of_it(tmp_path, monkeypatch):
    monkeypatch.setattr(scan, "BLOCK_BYTES", 4096)
    data = as_lines(execution(f"E{n}") for n in range(20)).encode() + b"\x81\n" * 9000
    site = built(write(tmp_path / "content", {EXECUTIONS: data}), tmp_path / "site", expect=3)
    assert any(hashlib.sha256(data).hexdigest().encode() in page for page in site.values())


@pytest.mark.parametrize(
    ("name", "text", "remedy"),
    [
        ("site.toml", "title = “Ours”", "curly quotes"),
        ("site.toml", 'title =\u00a0"Ours"', "no-break space"),
        ("site.toml", 'theme = "C:\\Users\\ours"', "forward slashes"),
        ("site.toml", 'time_zone = "UTC"', "Did you mean 'timezone'?"),
        ("site.toml.txt", 'title = "Ours"', "Rename it to site.toml"),
        ("site.toml/inner", "", "not an ordinary file"),
    ],
)
def test_bad_settings_are_named_with_the_remedy(name, text, remedy, tmp_path):
    result = run("check", write(tmp_path, {name: text}), expect=2)
    assert str(tmp_path / "site.toml") in result.stderr
    assert remedy in result.stderr
