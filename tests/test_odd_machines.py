"""Encodings, file names and drives that differ from a Linux server's, and text too long for a page."""

import json
import os
import subprocess
from pathlib import PureWindowsPath

import pytest

from generator.file_names import file_names, safe_name
from generator.wording import LONGEST_SHOWN
from tests.builders import correction, event, execution, item
from tests.commands import run, spawn, tree


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_output_is_utf_8_whatever_the_machine_prefers(content, encoding):
    content.report("2026-11-03", "failed", system="東京")
    content.write("deliveries/大阪.json", "{")
    options = {"env": {"PYTHONIOENCODING": encoding}, "text": False, "stderr": subprocess.PIPE}
    printed, warned = spawn("check", content.path, **options).communicate()
    assert "東京" in printed.decode()
    assert "大阪" in warned.decode()
    assert b"Traceback" not in warned


@pytest.mark.parametrize("descriptor", [1, 2], ids=["stdout", "stderr"])
@pytest.mark.parametrize(("command", "code"), [("items", 0), ("check", 4)])
def test_a_closed_stream_changes_no_exit_code(content, descriptor, command, code):
    content.settings("[targets]\nmin_sent_percent = 99")
    content.report("2026-11-03", "failed")
    process = spawn(command, content.path, preexec_fn=lambda: os.close(descriptor))
    assert "Traceback" not in process.communicate()[0]
    assert process.returncode == code


@pytest.mark.parametrize("name", ["nul", "CON", "Aux", "prn", "com1", "LPT9", "nul.txt", "nul "])
def test_no_file_gets_a_name_that_windows_forbids(name):
    assert not PureWindowsPath(safe_name(name)).is_reserved()
    assert not PureWindowsPath(file_names([name])[name]).is_reserved()


def test_an_environment_named_as_a_device_gets_another_folder(content):
    content.events("a.csv", [event("2026-11-03T12:00:00Z")], "nul")
    content.build()
    assert any(name.startswith("events/nul-") for name in tree(content.site))
    assert not any(PureWindowsPath(part).is_reserved() for name in tree(content.site) for part in name.split("/"))


def test_a_drive_with_one_inode_for_everything_is_read_and_built_on_twice(content, monkeypatch):
    def with_one_inode(stat):
        def patched(path, *arguments, **options):
            status = stat(path, *arguments, **options)
            if not str(path).startswith((str(content.path), str(content.site))) and path != content.site.parent:
                return status
            fields, named = status.__reduce__()[1]
            return os.stat_result((fields[0], 1, *fields[2:]), named)

        return patched

    content.report("2026-11-03", "sent", file="2026/11/a.json")
    (content.path / "deliveries/2026/loop").symlink_to(content.path / "deliveries")
    for name in ("stat", "lstat"):
        monkeypatch.setattr(os, name, with_one_inode(getattr(os, name)))
    assert content.figures()["deliveries"]["sent"] == 1
    content.build()
    (content.site / "index.html").write_text("edited")
    content.build()
    assert content.page("index.kept-1.html") == "edited"


def test_a_huge_message_is_shortened_on_pages_and_whole_in_csv_files(content):
    message = "Out of memory " + "in row " * 30_000 + "the end"
    content.groups(G="Alpha")
    content.report("2026-11-03", item("failed", message=message))
    content.log("2026-11-03", correction("failed", message=message))
    content.events("a.csv", [event("2026-11-03T12:00:00Z", type="error", message=message)])
    task = {"taskId": "t", "logics": [{"name": "load", "logs": [{"level": "Error", "message": message}] * 2}]}
    content.executions(execution("run-1", "Execution Error", errors=[message], tasks=[task]))
    content.build()
    run("build", content.path, "--single-file", "--out", content.site / "one.html")
    files = {name: data.decode() for name, data in tree(content.site).items()}
    shown = {name: text for name, text in files.items() if name.endswith((".html", ".json")) or "trace/" in name}
    assert [name for name, text in shown.items() if message[: LONGEST_SHOWN + 1] in text] == []
    assert any(f"shortened from {len(message):,} characters" in text for text in shown.values())
    whole = json.dumps([name for name, text in files.items() if name.endswith(".csv") and message in text])
    assert [report for report in ("deliver", "correction", "events/", "execution") if report not in whole] == []
