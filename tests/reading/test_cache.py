"""The day cache saves opening files, and changes nothing else."""

import os
import shutil
import time

import pytest

from generator.reading import cache, cache_file, scan
from tests.commands import figures
from tests.reading.samples import (
    CLEAN,
    DOWNLOAD,
    EVENTS,
    NOON,
    SAVED_LOG,
    TABLES,
    WEEK,
    as_csv,
    as_json,
    built,
    corrections_log,
    daily_report,
    download,
    event,
    execution,
    write,
)

DAY = 86_400_000
OLD_REPORT = "deliveries/old.json"
OLD = {
    OLD_REPORT: as_json(daily_report("2025-11-05")),
    "corrections/old.json": as_json(corrections_log("2025-11-05")),
    "executions/old.json": as_json(execution("E0", "2025-11-05")),
    "flow-events/production/old.csv": as_csv([TABLES[EVENTS][0], event("old", NOON - 300 * DAY)]),
    "notes/2024-11-05.md": "Long ago.",
}


@pytest.fixture(autouse=True)
def cache_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("TALLYBOOK_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "SETTLING_SECONDS", 0)
    return tmp_path / "cache"


@pytest.fixture
def content(tmp_path):
    return write(tmp_path / "content", CLEAN | OLD)


@pytest.fixture
def opened_by_check(content, tmp_path, monkeypatch):
    """Runs `check`, and gives the files that either of its processes opened."""
    log = tmp_path / "opened"

    def logged_open(path, mode):
        with log.open("a") as names:
            print(os.path.relpath(path, content), file=names)
        return open(path, mode)  # noqa: PTH123

    def check():
        log.write_text("")
        figures(content, *WEEK)
        return set(log.read_text().splitlines())

    monkeypatch.setattr(scan, "open", logged_open, raising=False)
    return check


def test_a_second_run_opens_no_file_outside_its_days(opened_by_check):
    first, second = opened_by_check(), opened_by_check()
    assert first - second == set(OLD)
    assert second == set(CLEAN) - {"site.toml"}


def test_a_run_for_one_system_forgets_nothing(opened_by_check, content):
    opened_by_check()
    figures(content, *WEEK, "--system", "Dealspan")
    assert not opened_by_check() & set(OLD)


def test_a_file_that_was_only_just_written_is_not_remembered(opened_by_check, monkeypatch):
    monkeypatch.setattr(cache, "SETTLING_SECONDS", 3600)
    opened_by_check()
    assert opened_by_check() >= set(OLD)


def test_a_file_with_a_fault_is_reported_every_time(content):
    write(content, {OLD_REPORT: f"[{OLD[OLD_REPORT]}, 1]"})
    for _ in range(2):
        assert [each["file"] for each in figures(content, *WEEK)["unreadable"]] == [OLD_REPORT]


@pytest.mark.parametrize("way", ["in place", "replaced", "through a link"])
def test_a_changed_file_is_read_again_even_with_its_old_size_and_time(way, content, tmp_path):
    path, other = content / OLD_REPORT, tmp_path / "other.json"
    before = path.stat()
    other.write_text(OLD[OLD_REPORT].replace("2025", "2026"))
    os.utime(other, ns=(before.st_atime_ns, before.st_mtime_ns))
    sent = figures(content, *WEEK)["deliveries"]["sent"]
    time.sleep(0.02)  # A tick of the file system's clock, which the settling time covers in real use.
    if way == "in place":
        shutil.copy2(other, path)
    elif way == "replaced":
        other.replace(path)
    else:
        path.unlink()
        path.symlink_to(other)
    assert (path.stat().st_size, path.stat().st_mtime_ns) == (before.st_size, before.st_mtime_ns)
    assert figures(content, *WEEK)["deliveries"]["sent"] == sent + 1


def test_a_setting_that_moves_a_files_days_is_heeded(tmp_path):
    content = write(tmp_path / "content", {"deliveries/a.csv": "system,ondate,item,status\nS,03/11/2026,A,sent\n"})
    sent = [
        figures(write(content, {"site.toml": f'date_order = "{order}"'}), *WEEK)["deliveries"]["sent"]
        for order in ("mdy", "dmy")
    ]
    assert sent == [0, 1]


AT_THE_EDGE = {
    "nothing": {},
    "a download whose events all come after the period": {
        DOWNLOAD: as_json(download("2026-11-08", "2026-11-10")),
        EVENTS: as_csv([TABLES[EVENTS][0], event("late", NOON + 6 * DAY)]),
    },
    "a log written days after its execution began": {SAVED_LOG: CLEAN[SAVED_LOG].replace("11-03", "11-12")},
}


@pytest.mark.parametrize("edge", AT_THE_EDGE)
def test_the_site_is_the_same_with_and_without_it(edge, content, cache_folder, tmp_path):
    write(content, AT_THE_EDGE[edge])
    without = built(content, tmp_path / "first")
    assert {path.suffix for path in cache_folder.iterdir()} == {".days", ".facts"}
    assert built(content, tmp_path / "second") == without
    assert EVENTS.encode() in without["sources.html"]


DAMAGE = {
    "deleted": lambda path: shutil.rmtree(path.parent),
    "emptied": lambda path: path.write_bytes(b""),
    "cut": lambda path: path.write_bytes(path.read_bytes()[:-9]),
    "its days changed": lambda path: path.write_bytes(path.read_bytes().replace(b"],739", b"],729")),
    "a folder": lambda path: (path.unlink(), path.mkdir()),
    "not to be written": lambda path: (shutil.rmtree(path.parent), path.parent.write_text("a file")),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_cache_costs_only_time(damage, content, cache_folder, opened_by_check):
    expected = figures(content, *WEEK)
    for path in list(cache_folder.glob("*.facts")) if damage in ("emptied", "cut", "a folder") else ():
        DAMAGE[damage](path)
    DAMAGE[damage](*cache_folder.glob("*.days"))
    assert opened_by_check() >= set(OLD)
    assert figures(content, *WEEK) == expected


def test_it_keeps_a_bounded_number_of_folders_and_deletes_nothing_else(cache_folder, tmp_path, monkeypatch):
    monkeypatch.setattr(cache_file, "FILES_KEPT", 2)
    write(cache_folder, {"mine.days": "not the cache's"})
    for name in "abc":
        figures(write(tmp_path / name, OLD), *WEEK)
    assert len(list(cache_folder.glob("*.days"))) == 3
    assert (cache_folder / "mine.days").exists()


@pytest.mark.skipif(os.name != "posix", reason="Windows has no such permissions")
def test_only_its_owner_can_read_the_cache(content, cache_folder):
    figures(content, *WEEK)
    assert {path.stat().st_mode & 0o777 for path in cache_folder.iterdir()} == {0o600}
