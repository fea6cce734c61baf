"""A content folder for what the real tools write, and the figures that a build makes of it."""

import json
from datetime import UTC, datetime, timedelta

from tests.commands import run, tree


class Content:
    def __init__(self, folder, settings=""):
        self.path, self._site = folder / "content", folder / "site"
        (self.path / "executions").mkdir(parents=True, exist_ok=True)
        (self.path / "site.toml").write_text(settings)

    def pull(self, login, *options, expect=0):
        return run("pull", self.path, *options, expect=expect, env=login).output

    def counts(self, *names):
        """Builds the last ten days, and returns these figures of the executions."""
        # Tomorrow is the last day, so that it holds today in every zone.
        last = datetime.now(UTC).date() + timedelta(1)
        run("build", self.path, "--out", self._site, "--as-of", last, "--from", last - timedelta(9), "--to", last)
        [summary] = self._site.glob("*-to-*/summary.json")
        figures = json.loads(summary.read_text())["executions"]
        return {name: figures[name] for name in names}

    def stored_text(self):
        return b"".join(tree(self.path).values()).decode()

    def site_text(self):
        return b"".join(tree(self._site).values()).decode(errors="replace")
