"""Past a limit comes a clear refusal, in a process that has little memory and processor time."""

import gzip
import io
import json
import os
import random
import subprocess
import sys
import zipfile

import openpyxl
import pytest

from generator.reading import limits
from generator.reading.limits import MB
from tests.commands import ROOT
from tests.reading.samples import (
    CLEAN,
    DAILY,
    DELIVERIES,
    EVENTS,
    EXECUTIONS,
    FLOWS,
    SAVED_LOG,
    WEEK,
    as_json,
    as_lines,
    as_xlsx,
    built,
    execution,
    write,
)

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits on a process")

CAPPED = """
import resource, runpy
resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from generator.reading import limits
vars(limits).update({lowered})
runpy.run_module("generator", run_name="__main__")
"""


def capped_check(content, **lowered):
    # Thread stacks and the reserves of Arrow's own allocator count against the cap, and grow with the machine.
    env = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "ARROW_DEFAULT_MEMORY_POOL": "system"}
    command = [sys.executable, "-c", CAPPED.format(lowered=lowered), "check", content, "--format", "json", *WEEK]
    return subprocess.run(command, capture_output=True, text=True, env=env, cwd=ROOT, check=False)


def refusals(content, **lowered):
    result = capped_check(content, **lowered)
    assert result.returncode in (3, 4), result.stderr
    summary = json.loads(result.stdout)
    return summary, {each["file"]: each["reason"] for each in summary["unreadable"]}


def sparse(path, size):
    with path.open("wb") as file:
        file.truncate(size)


def nested(depth):
    return "[" * depth + "]" * depth


def with_payload(text):
    return as_json(execution("deep") | {"payload": "@"}).replace('"@"', text)


def far_cell(name):
    workbook, data = openpyxl.Workbook(), io.BytesIO()
    workbook.active["A1"] = workbook.active[name] = "x"
    workbook.save(data)
    return data.getvalue()


def swollen_workbook():
    data = io.BytesIO(as_xlsx())
    with zipfile.ZipFile(data, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive, archive.open("x", "w") as member:
        for _ in range(limits.WHOLE_BYTES // MB + 1):
            member.write(bytes(MB))
    return data.getvalue()


def packed(megabytes, text):
    """Compressible enough to be cheap, and with enough noise to stay under the limit on the ratio."""
    noise = random.Random(1).randbytes(4096).hex().encode()
    return gzip.compress(noise + text * (MB // len(text))) * megabytes


OVER = {
    "deliveries/huge.csv": (lambda path: sparse(path, limits.FILE_BYTES + 1), "limit of 8 GB"),
    "deliveries/one-line.csv": (lambda path: sparse(path, 4096 * MB), "line is longer than the limit of 256 MB"),
    "deliveries/bomb.csv": (lambda: gzip.compress(b"{" + b" " * MB) * 4096, "limit of 500 times its size"),
    "deliveries/document.json": (lambda: packed(2048, b" " * 999 + b"\n"), "larger than the limit of 256 MB"),
    "deliveries/values.json": (lambda: "[" + "{}," * (limits.JSON_VALUES + 1) + "{}]", "limit of 10,000,000 values"),
    "deliveries/deep.json": (lambda: '{"data":' * 100_000, "limit of 200 levels"),
    "executions/deep.json": (lambda: with_payload(nested(limits.NESTING)), "limit of 200 levels"),
    "corrections/deep.json": (lambda: nested(1_000_000), "limit of 200 levels"),
    "deliveries/far.xlsx": (lambda: far_cell("XFD1048576"), "limit of 10,000,000 cells"),
    "deliveries/swollen.xlsx": (swollen_workbook, "unpacks to more than the limit of 256 MB"),
    "flow-events/wide.csv": (lambda: CLEAN[EVENTS] + "," * 50 * MB + "\n", "line 6: The line is longer than the limit"),
    "flow-events/open.csv": (lambda: CLEAN[EVENTS] + '"' + ("x" * 999 + "\n") * 20_000, "limit of 4 MB"),
    "flow-events/quotes.csv": (lambda: CLEAN[EVENTS] + ('a","' + "," * 19 + "\n") * 100_000, "quotes do not pair up"),
    "flow-events/bad.csv": (lambda: CLEAN[EVENTS] + "x\n" * 1_000_000, "limit of 100,000 bad records"),
    "executions/E1/T1/long.log": (lambda: CLEAN[SAVED_LOG] + "\n" * limits.LOG_BYTES, "limit of 16 MB"),
    "notes/2026-11-03.md": (lambda: "x" * (limits.NOTE_BYTES + 1), "limit of 100 KB"),
}


@pytest.fixture(scope="module")
def over_the_limits(tmp_path_factory):
    content = write(tmp_path_factory.mktemp("limits"), CLEAN)
    for name, (make, _) in OVER.items():
        if make.__code__.co_argcount:
            make(content / name)
        else:
            write(content, {name: make()})
    return refusals(content)


@pytest.mark.parametrize("name", OVER)
def test_a_file_over_a_limit_is_refused(name, over_the_limits):
    assert OVER[name][1] in over_the_limits[1][name]


def test_the_other_files_are_read(over_the_limits):
    summary, reasons = over_the_limits
    assert (summary["deliveries"]["sent"], set(reasons)) == (5, set(OVER))


def test_the_limits_on_rows_and_unpacked_size(tmp_path):
    """They are lowered here: fifty million rows, or 8 GB, would take minutes to reach."""
    files = {DAILY: as_lines([{}] * 3), "deliveries/packed.csv": gzip.compress(bytes(2 * MB))}
    _, reasons = refusals(write(tmp_path, CLEAN | files), ROWS=2, RECORDS=2, FILE_BYTES=MB)
    assert set(reasons) == {EVENTS, DELIVERIES, *files}
    assert "limit of 2 rows" in reasons[EVENTS]
    assert "limit of 2 rows" in reasons[DELIVERIES]
    assert "limit of 2 records" in reasons[DAILY]
    assert "limit of 1 MB" in reasons["deliveries/packed.csv"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("#\n" * MB, "limit of 1 MB"), ("a." * 400_000 + "a = 1", "10,000 characters"), ("a = " + "[\n" * 9999, "nested")],
    ids=["size", "line", "nesting"],
)
def test_the_limits_on_settings(text, cause, tmp_path):
    result = capped_check(write(tmp_path, {"site.toml": text}))
    assert result.returncode == 2
    assert cause in result.stderr


def test_what_is_nested_up_to_the_limit_can_be_built(tmp_path):
    levels = limits.NESTING // 2 - 1
    flow = '{"_id": "F1", "routers": [' + '{"routers": [' * levels + "]}" * levels + "]}"
    files = {EXECUTIONS: with_payload(nested(limits.NESTING - 1)), FLOWS: flow, SAVED_LOG: ""}
    site = built(write(tmp_path / "content", CLEAN | files), tmp_path / "site")
    assert any(b" " * 2 * (limits.NESTING - 2) + b"[]" in page for page in site.values())


def test_folders_nested_too_deeply_are_refused(tmp_path):
    _, reasons = refusals(write(tmp_path, {"deliveries/" + "a/" * (limits.NESTING + 5) + "x.json": "[]"}))
    (reason,) = reasons.values()
    assert "limit of 200 folders" in reason
