"""The tutorial and the worked examples do what the docs say."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from tests.commands import COMMAND, ROOT

DOCS = ROOT / "docs"
EXAMPLES = DOCS / "examples"
EXTENDING = (DOCS / "extending.md").read_text(encoding="utf-8")


def blocks(text):
    return re.findall(r"^```(\w+)\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)


def shell_in(folder, code):
    """Returns what runs commands in `folder`, with the package in `code` as `tallybook`."""
    program = folder / "bin/tallybook"
    program.parent.mkdir()
    program.write_text(f'#!/bin/sh\nPYTHONPATH={shlex.quote(str(code))} exec {shlex.join(COMMAND)} "$@"\n')
    program.chmod(0o755)
    env = os.environ | {"PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}", "BROWSER": "true"}
    return lambda lines: subprocess.run(["sh", "-ec", lines], cwd=folder, env=env, capture_output=True, text=True)


@pytest.mark.skipif(sys.platform == "win32", reason="The tutorial is for a POSIX shell")
def test_the_tutorial_leads_from_a_file_to_a_nightly_report(tmp_path):
    shell, codes, said = shell_in(tmp_path, ROOT), [], ""
    files = {"csv": "content/executions/jobs.csv", "toml": "content/site.toml", "bash": "nightly.sh"}
    for language, text in blocks((DOCS / "tutorial.md").read_text(encoding="utf-8")):
        if language == "text" or text.startswith("[[tables]]"):
            assert [line for line in text.splitlines() if line not in said] == [], said
        if language in files:
            with (tmp_path / files[language]).open("a") as file:
                file.write(text)
        elif language != "text":
            if language == "crontab":
                text = text.splitlines()[-1].split(maxsplit=5)[-1].replace("/srv/reports", str(tmp_path))
            result = shell(text)
            codes.append(result.returncode)
            said = result.stdout + result.stderr

    assert codes == [0, 3, 0, 4, 0, 0]
    assert "Send invoices" in (tmp_path / "site/index.html").read_text()
    assert "MISSED" in said, "Cron has something to mail, since the log has stopped"
    assert len(list((tmp_path / "published/snapshots").iterdir())) == 1, "The tutorial's own is over 90 days old"
    assert "snapshots/2025-11-06" not in (tmp_path / "published/latest.html").read_text()


def test_the_examples_are_shown_as_they_are():
    shown = dict(re.findall(r"\]\(examples/(\S+)\):\n\n```\w+\n(.*?)```", EXTENDING, re.DOTALL))
    stored = (path for path in EXAMPLES.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    assert shown == {path.relative_to(EXAMPLES).as_posix(): path.read_text() for path in stored}


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    """A copy of Tallybook with the examples' files, and the three lines that the doc adds to lists."""
    folder = tmp_path_factory.mktemp("extended")
    for name in ("generator", "themes"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copytree(EXAMPLES, folder, dirs_exist_ok=True)
    tock, backups, report = (text.removeprefix("+") for language, text in blocks(EXTENDING) if language == "diff")
    for name, opening, lines in [
        ("sources/__init__.py", "\nSOURCES = (\n", tock + backups),
        ("sources/__init__.py", "import Iterable\n", "from generator.sources import backups, tock\n"),
        ("settings/reports.py", "\nREPORT_FOLDERS = (\n", report),
    ]:
        path = folder / "generator" / name
        path.write_text(path.read_text().replace(opening, opening + lines))
    return folder, shell_in(folder, folder)


def test_the_example_source_and_report_reach_the_verdict_and_the_site(extended):
    folder, shell = extended
    result = shell("tallybook build --as-of 2026-11-05 --period last-7-days")
    assert result.returncode == 0, result.stderr
    summary = json.loads((folder / "site/last-7-days/summary.json").read_text())
    assert [(each["text"], each["details"]) for each in summary["findings"]] == [
        ("Rates did not complete its latest run, on Thu 5 Nov.", ["Disk full"]),
        ("1 backup was too small.", []),
    ]
    assert {"key": "max_small_backups", "system": None, "limit": 0, "actual": 1, "met": False} in summary["targets"]
    assert "orders,2026-11-05,3" in (folder / "site/last-7-days/backups.csv").read_text()
    assert "What was backed up." in (folder / "site/help.html").read_text()


def test_the_example_report_reaches_the_other_outputs(extended):
    folder, shell = extended
    result = shell(
        "tallybook email --as-of 2026-11-05 --period last-7-days --recipient a@example.com --out digest.eml\n"
        "tallybook seal --as-of 2026-12-01 --archive archive"
    )
    assert result.returncode == 0, result.stderr
    assert "1 backup was too small" in (folder / "digest.eml").read_text()
    sealed = {path.name for path in (folder / "archive").rglob("*")}
    assert sealed >= {"backups.html", "november.jsonl", "2026-11-r1.xlsx"}


def test_the_example_report_declares_its_folder_and_settings(extended):
    folder, shell = extended
    assert "logs of backups" in shell("tallybook init new").stdout
    assert (folder / "new/backups").is_dir()
    starter = (folder / "new/site.toml").read_text()
    assert "#max_small_backups = 0" in starter
    assert "#[backups]\n#least_megabytes = 100" in starter
    (folder / "new/site.toml").write_text("[backups]\nleast_megabyte = 5")
    assert "Did you mean 'least_megabytes'?" in shell("tallybook check new").stderr
