import pytest

from tests.commands import run
from tests.webhook_server import webhooks

__all__ = ["webhooks"]

EXPECTED = '[[expect]]\nsystem = "Alpha"\nschedule = "daily"\nowner = "Ann"\n'


class Nights:
    """Runs `notify` on days of November 2026, with a destination `ops` and any others that `settings` adds."""

    def __init__(self, content, server, monkeypatch):
        self.content, self.server, self.state = content, server, content.path.parent / "state.json"
        for name in ("ops", "other"):
            monkeypatch.setenv(f"{name.upper()}_URL", f"{server.url}/{name}")
        self.settings()
        for day in range(25, 32):
            content.report(f"2026-10-{day}", "sent", "sent")

    def settings(self, extra="", expected=EXPECTED):
        own = 'base_url = "https://reports.example.com/"\n[notify.ops]\nurl_env = "OPS_URL"\n'
        self.content.write("site.toml", f"{own}{expected}{extra}")

    def report(self, day, *items, **fields):
        return self.content.report(f"2026-11-{day:02}", *items, **fields)

    def run(self, day, *options, expect=0):
        as_of = f"2026-11-{day:02}" if isinstance(day, int) else day
        self.server.posts.clear()
        return run("notify", self.content.path, "--state", self.state, "--as-of", as_of, *options, expect=expect)

    def text(self, name="ops"):
        """The latest run's message, if there was one."""
        posts = [payload["text"] for path, payload in self.server.posts if path == f"/{name}"]
        assert len(posts) <= 1
        return "".join(posts)

    def lines(self, day, expect=0):
        """Runs, and returns the message's lines of changes."""
        self.run(day, expect=expect)
        return self.text().splitlines()[1:-1]

    def verbs(self, day, expect=0):
        return [line.partition(":")[0] for line in self.lines(day, expect)]


@pytest.fixture
def nights(content, webhooks, monkeypatch):
    """Alpha has reported well until the end of October, and the first run is over."""
    nights = Nights(content, webhooks(), monkeypatch)
    nights.run(1)
    return nights
