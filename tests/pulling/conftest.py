import os
from datetime import UTC, datetime

import pytest

from generator.cli import options
from generator.pulling import session
from generator.sources.celigo import event_reports
from tests.commands import run, tree
from tests.pulling.vendors import Celigo, OpenDataDsl


class Site:
    """A content folder, the servers that its site.toml names, and the clock."""

    def __init__(self, content):
        self.content = content
        self.now = datetime(2026, 11, 5, 12, tzinfo=UTC)
        self.servers = []
        self.settings = 'timezone = "Europe/London"\n'
        self.limits = "retries = 2"

    def add(self, server):
        self.servers.append(server)
        return server

    def prepare(self):
        """Writes site.toml, and gives the logins."""
        tables = "".join(server.settings for server in self.servers)
        (self.content / "site.toml").write_text(f"{self.settings}[pull]\n{self.limits}\n{tables}")
        for server in self.servers:
            server.now = self.now
        return {name: value for server in self.servers for name, value in server.login.items()}

    def pull(self, days=("2026-11-02", "2026-11-04"), expect=0, env=None):
        period = ("--from", days[0], "--to", days[1]) if days else ()
        return run("pull", self.content, *period, expect=expect, env=self.prepare() | (env or {})).output

    def stored(self, folder=""):
        """The pulled files, by their path below `folder`."""
        files = tree(self.content / folder)
        return {name: data for name, data in files.items() if not name.startswith((".pull/", "site.toml"))}


@pytest.fixture(autouse=True)
def quick_and_signed_out(monkeypatch):
    monkeypatch.setattr(session, "FIRST_RETRY_SECONDS", 0.001)
    monkeypatch.setattr(event_reports, "FIRST_POLL_SECONDS", 0.001)
    for name in list(os.environ):
        if name.startswith(("ODSL_", "CELIGO_", "AIRFLOW_")) or name.upper().endswith("_PROXY"):
            monkeypatch.delenv(name)


@pytest.fixture
def site(tmp_path, monkeypatch):
    site = Site(tmp_path / "content")
    site.content.mkdir()
    monkeypatch.setattr(options, "now", lambda: site.now)
    return site


@pytest.fixture
def platform(site):
    with OpenDataDsl() as server:
        server.groups = [{"_id": "CURVES", "name": "Curves", "integration": {"system": "Risk", "report": "RISK"}}]
        server.add("INTEGRATION_RISK", "2026-11-02", items=[])
        server.add("INTEGRATION_RISK", "2026-11-03", items=[])
        yield site.add(server)


@pytest.fixture
def celigo(site):
    with Celigo(site.now) as server:
        server.add_flow("orders")
        server.add_flow("refunds")
        server.add_event("orders", datetime(2026, 11, 3, 9, tzinfo=UTC), "SO-1")
        yield site.add(server)
