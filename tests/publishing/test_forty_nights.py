"""The crontab line and its script, night after night on a simulated clock.

The `tallybook` that the script finds hands its arguments to this process, which saves 300 starts of Python. A pull
stores the platform's reports up to the day before.
"""

import os
import re
import shutil
import subprocess
from datetime import UTC, date, datetime, timedelta

import pytest

from generator import workers
from generator.cli import options
from tests.builders import Content
from tests.commands import figures, run
from tests.mail_server import mail_server
from tests.publishing.test_recipes import RECIPES, URL
from tests.sealing.support import seals_in, write
from tests.webhook_server import webhooks

__all__ = ["mail_server", "webhooks"]

RELAY = """#!/bin/sh
{ printf '%s\\t' "$@"; echo; } >"$REQUESTS"
read -r code
cat "$REPORTS_HOME/out"
cat "$REPORTS_HOME/err" >&2
exit "$code"
"""
SETTINGS = """
[email.lists.weekly]
recipients = ["weekly@example.com"]
[email.lists.alpha]
recipients = ["alpha@example.com"]
system = "Alpha"
period = "last-month"
[notify.ops]
url_env = "OPERATIONS_WEBHOOK_URL"
[[expect]]
system = "Alpha"
schedule = "daily"
[[expect]]
system = "Beta"
schedule = "daily"
[targets]
min_sent_percent = 100
"""
FIRST_NIGHT, MISSED_NIGHT = date(2026, 5, 6), date(2026, 6, 1)
"""The missed one is a Monday and the first of a month, when both digests and a seal are due."""
BAD_DAYS = {
    "Alpha": {"05-08": "failed", "05-09": "failed", "05-10": None, "05-11": None, "05-31": "failed"},
    "Beta": {"05-10": None, "05-20": "waiting", "05-21": "failed", "05-30": "failed", "06-09": "failed"},
}


class Machine:
    def __init__(self, tmp_path, monkeypatch, mail, hooks):
        self.home, self.www, self.mail, self.hooks = tmp_path / "reports", tmp_path / "www", mail, hooks
        self.content, self.monkeypatch, self.pulled = Content(self.home), monkeypatch, date(2026, 4, 26)
        self.content.write("site.toml", f'periods = ["yesterday"]\n{mail.toml}{SETTINGS}')
        shutil.copy(RECIPES / "nightly.sh", self.home)
        write(tmp_path / "bin/tallybook", RELAY)
        (tmp_path / "bin/tallybook").chmod(0o755)
        self.variables = {"PATH": f"{tmp_path}/bin:/usr/bin:/bin", "REPORTS_HOME": self.home}
        self.variables |= {"REPORTS_TARGET": self.www, "REPORTS_URL": URL}
        monkeypatch.setenv("OPERATIONS_WEBHOOK_URL", f"{hooks.url}/ops")
        monkeypatch.chdir(self.home)
        monkeypatch.setattr(workers, "MOST_BY_DEFAULT", 1)  # For so little input, forking costs more than it saves.

    def night(self, today):
        class Clock(datetime):
            @classmethod
            def now(cls, tz):
                return datetime(today.year, today.month, today.day, 5, 30, tzinfo=UTC)

        self.monkeypatch.setattr(options, "datetime", Clock)
        write(self.home / "env", "".join(f"{name}='{value}'\n" for name, value in self.variables.items()))
        line = (RECIPES / "crontab").read_text().splitlines()[-1].split(maxsplit=5)[5]
        reading, writing = os.pipe()
        with subprocess.Popen(
            ["/bin/sh", "-c", line.replace("/srv/reports", str(self.home))],
            env={"PATH": "/usr/bin:/bin", "REQUESTS": f"/dev/fd/{writing}"},
            pass_fds=[writing],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            text=True,
        ) as job:
            os.close(writing)
            with os.fdopen(reading) as requests:
                for request in requests:
                    print(self._answer(request.split("\t")[:-1], today), file=job.stdin, flush=True)
        return job.returncode

    def _answer(self, arguments, today):
        result = self._pull(today) if arguments[0] == "pull" else run(*arguments, expect=None)
        write(self.home / "out", result.stdout if result else "")
        write(self.home / "err", result.stderr if result else "")
        return result.exit_code if result else 0

    def _pull(self, today):
        while self.pulled < today:
            for system, days in BAD_DAYS.items():
                if status := days.get(f"{self.pulled:%m-%d}", "sent"):
                    self.content.report(str(self.pulled), "sent", status, system=system)
            self.pulled += timedelta(1)

    def log(self):
        return (self.home / "nightly.log").read_text()


@pytest.fixture
def machine(tmp_path, monkeypatch, mail_server, webhooks):
    return Machine(tmp_path, monkeypatch, mail_server("none"), webhooks())


def test_each_incident_is_announced_and_resolved_once_and_each_digest_is_sent_once(machine):
    told = []
    for today in (FIRST_NIGHT + timedelta(offset) for offset in range(40)):
        if today != MISSED_NIGHT:
            assert machine.night(today) == 0, machine.log()
        texts = [payload["text"] for _, payload in machine.hooks.posts]
        assert len(texts) <= 1
        told += [
            f"{today:%m-%d} {line}"
            for text in texts
            for line in re.findall(r"(?m)^[A-Z][a-z ]+: (?:A )?\w+", text)[1:-1]
        ]
        machine.hooks.posts.clear()

    assert told == [
        "05-09 New: Alpha",
        "05-09 New: A target",
        "05-11 New: Beta",
        "05-12 Resolved: Beta",
        "05-13 Resolved: Alpha",
        "05-21 New: Beta",
        "05-22 Worse: Beta",
        "05-23 Resolved: Beta",
        "05-31 New: Beta",
        "06-02 Came and went: Alpha",
        "06-02 Resolved: Beta",
        "06-10 New: Beta",
        "06-11 Resolved: Beta",
    ]
    assert len(figures("content", "--period", "last-90-days")["incidents"]) == 6

    digests = [
        (each.recipients[0][0], re.search(", (.*?) 2026", each.message["Subject"])[1]) for each in machine.mail.received
    ]
    assert [days for initial, days in digests if initial == "a"] == ["1 Apr to 30 Apr", "1 May to 31 May"]
    mondays = ["27 Apr", "4 May", "11 May", "18 May", "25 May", "1 Jun"]
    assert [days.partition(" to ")[0] for initial, days in digests if initial == "w"] == mondays
    assert seals_in(machine.www) == ["2026-04-r1", "2026-05-r1"]
    assert len(list(machine.www.glob("snapshots/*"))) == 39


def test_steps_that_fail_silence_no_alert_and_each_system_is_published_apart(machine, tmp_path):
    machine.variables["REPORTS_SYSTEMS_TARGET"] = tmp_path / "systems"
    write(machine.home / "site/mine.txt", "This keeps the site from being built.")
    write(machine.home / "mailed.json", "{")
    assert machine.night(date(2026, 5, 9)) == 1
    for line in ("tallybook build exited with 2", "tallybook email exited with 2"):
        assert line in machine.log()
    ((_, payload),) = machine.hooks.posts
    assert "Open: Alpha was short" in payload["text"]
    assert sorted(path.parent.name for path in tmp_path.glob("systems/*/latest.html")) == ["alpha", "beta"]
    assert seals_in(machine.www) == ["2026-04-r1"]
