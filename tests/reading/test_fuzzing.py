"""Any input gives a result or a named problem. Set TALLYBOOK_FUZZ=20 to try twenty times as many."""

import copy
import gzip
import io
import json
import os
import re
import shutil
import zipfile

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from generator.reading.problems import BEFORE_SETTINGS
from tests.commands import run
from tests.reading.samples import CLEAN, DELIVERIES, RECORDS, TABLES, WEEK, as_csv, as_json, as_xlsx, read, write

SCALE = int(os.environ.get("TALLYBOOK_FUZZ", "1"))
DATA_FILES = sorted(set(CLEAN) - {"site.toml"})
WORKBOOK = as_xlsx(TABLES[DELIVERIES])

ODD_TEXT = st.text(max_size=8) | st.sampled_from(
    [
        *("", " ", "\0", "\n", "|", "a|", "../..", "<b>", "=1+1", "{id}", "null", "NaN", "true", "ß", "x" * 300),
        *("0", "-1", "1e999", "9" * 13, "9" * 30, "٣" * 13, "²", "1.5", "99:99", "23:59", "25/11/2026", "03/11/2026"),
        *("0001-01-01T00:00:00Z", "9999-12-31T23:59:59-23:00", "1971-01-01T00:00:00+14:00", "2200-12-31T23:59:59Z"),
        *("2026-11-05", "2026-11-03T00:00:00", "2026-11-06T12:00:00Z", "2026-02-30"),
        *("sent", "failed", "skipped", "error", "In Progress", "approve", "GAS", "F1", "I1", "Unknown system"),
    ]
)
ODD_NUMBER = st.sampled_from([0, 1, -1, 0.5, 1e308, 2**63, -(2**63) - 1, 10**400, 1793707200123, 46329])
ODD_VALUE = st.recursive(
    st.none() | st.booleans() | ODD_NUMBER | ODD_TEXT,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(ODD_TEXT, inner, max_size=2),
    max_leaves=3,
)
SPLINTERS = st.binary(max_size=4) | st.sampled_from(
    [b'"', b'""', b",", b"\n", b"\r", b"\0", b"\xef\xbb\xbf", b"[", b"}", b"\\ud800", b"1e999", b"\t", b"9" * 20]
)


@st.composite
def mutated(draw, data):
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.randoms(use_true_random=True)).randint(0, len(data))
        data = data[:at] + draw(SPLINTERS) + data[at + draw(st.sampled_from([0, 1, 5, 60, len(data)])) :]
    return data


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@st.composite
def with_odd_values(draw, value, odd):
    value = copy.deepcopy(value)
    for _ in range(draw(st.integers(1, 3))):
        holder, key = draw(st.randoms(use_true_random=True)).choice(list(places(value)))
        holder[key] = draw(odd)
    return value


@st.composite
def with_odd_cells(draw, rows):
    rows = copy.deepcopy(rows)
    for _ in range(draw(st.integers(1, 3))):
        chance = draw(st.randoms(use_true_random=True))
        chance.choice(rows[1:])[chance.randrange(len(rows[0]))] = draw(ODD_TEXT)
    return rows


@st.composite
def with_damaged_member(draw, workbook):
    """The zip stays sound, so that the damage reaches the parser of sheets."""
    data = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook)) as sound, zipfile.ZipFile(data, "w") as damaged:
        victim = draw(st.sampled_from([name for name in sound.namelist() if re.match("xl/(work|s|_)", name)]))
        for name in sound.namelist():
            damaged.writestr(name, draw(mutated(sound.read(name))) if name == victim else sound.read(name))
    return data.getvalue()


def well_formed(name):
    if name in RECORDS:
        return with_odd_values(RECORDS[name], ODD_VALUE | ODD_TEXT).map(as_json)
    return with_odd_cells(TABLES[name]).map(as_csv) if name in TABLES else mutated(CLEAN[name].encode())


def any_bytes(name):
    starts = st.sampled_from([b"", b"{", b"\xff\xfe", b"\x1f\x8b", b"PK\x03\x04", CLEAN[name].encode()])
    saved = [CLEAN[name].encode(), CLEAN[name].encode("utf-16"), gzip.compress(CLEAN[name].encode(), mtime=0)]
    return st.one_of(st.builds(bytes.__add__, starts, st.binary()), *map(mutated, saved))


def assert_read_or_named(folder, name, data):
    _, faults = read(folder, name, data)
    assert faults is None or re.search(r"\. [A-Z].*[.?]$", faults.reason().partition(BEFORE_SETTINGS)[0], re.DOTALL), (
        "a cause, then a remedy"
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzzing")


@pytest.mark.parametrize("name", DATA_FILES)
@settings(max_examples=120 * SCALE)
@given(data=st.data())
def test_every_reader_takes_anything(name, data, folder):
    assert_read_or_named(folder, name, data.draw(any_bytes(name) | well_formed(name)))


@settings(max_examples=120 * SCALE)
@given(with_damaged_member(WORKBOOK) | mutated(WORKBOOK))
def test_the_reader_of_workbooks_takes_anything(folder, data):
    assert_read_or_named(folder, DELIVERIES, data)


def assert_checked(content, files):
    result = run("check", write(content, CLEAN | files), "--format", "json", *WEEK, expect=None)
    summary = json.loads(result.stdout)
    assert result.exit_code in (4, 0 if summary["complete"] else 3)
    assert all(each["file"] in result.stderr for each in summary["unreadable"])
    return summary


@settings(max_examples=30 * SCALE)
@given(st.fixed_dictionaries({name: any_bytes(name) | well_formed(name) for name in DATA_FILES}))
def test_check_takes_anything(folder, files):
    assert_checked(folder / "checked", files)


@settings(max_examples=15 * SCALE)
@given(st.fixed_dictionaries({name: well_formed(name) for name in DATA_FILES}))
def test_build_takes_odd_values_and_agrees_with_check(folder, files):
    summary = assert_checked(folder / "built", files)
    shutil.rmtree(folder / "site", ignore_errors=True)
    run("build", folder / "built", "--out", folder / "site", *WEEK, expect=0 if summary["complete"] else 3)
    assert [json.loads(path.read_text()) for path in folder.glob("site/*/summary.json")] == [summary]


KEYS = st.sampled_from(
    [
        *("title", "timezone", "periods", "date_order", "holidays", "ignore", "theme", "base_url", "as_of"),
        *("targets.min_sent_percent", "targets.max_silent_days", "systems.Dealspan.holidays", "flow_events.max_events"),
        *("corrections.fields.id", "corrections.statuses.sent", "corrections.approve_url", "executions.triggers.R1"),
        *("executions.stuck_after_minutes", "executions.execution_url"),
    ]
)
TOML_VALUES = (ODD_TEXT | ODD_NUMBER | st.lists(ODD_TEXT, max_size=2)).map(json.dumps) | st.sampled_from(
    ["nan", "inf", "true", "{}", "0001-01-01", "[9999-12-31]", "07:00:00", '"https://a.example/{"', '"https://{0}{x}"']
)


@settings(max_examples=50 * SCALE)
@given(st.builds("{} = {}".format, KEYS, TOML_VALUES) | any_bytes("site.toml"))
@example(text=f"targets.max_silent_days = {10**400}")
def test_settings_work_or_are_refused(folder, text):
    content = write(folder / "settings", CLEAN | {"site.toml": text})
    result = run("build", content, "--out", folder / "settings-site", *WEEK, expect=None)
    assert result.exit_code in (0, 3) or (result.exit_code == 2 and "Error: " in result.stderr), result.output
