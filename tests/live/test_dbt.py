import re
import shutil
from collections import Counter

import pytest

from tests.live.content import Content
from tests.live.tools import HERE, Dbt

FIGURES = ("executions", "failed", "tasks", "tasks_failed")


def recipe():
    """Returns the documented lines that run dbt and keep its results."""
    docs = "".join(page.read_text() for page in HERE.parents[1].glob("docs/*.md"))
    [block] = [block for block in re.findall(r"```sh\n(.*?)```", docs, re.DOTALL) if "run_results.json" in block]
    return block


def own_counts(*outputs):
    """Adds up the line with which dbt ends each build: `Done. PASS=2 WARN=1 ERROR=1 SKIP=1 NO-OP=0 TOTAL=5`."""
    builds = [
        Counter({name: int(count) for name, count in re.findall(r"([A-Z-]+)=(\d+)", each.rpartition("Done.")[2])})
        for each in outputs
    ]
    total = sum(builds, Counter())
    failed = sum(build["ERROR"] > 0 for build in builds)
    return {"executions": len(builds), "failed": failed, "tasks": total["TOTAL"], "tasks_failed": total["ERROR"]}


def break_a_model(dbt):
    (dbt.project / "models/payments.sql").write_text('select amount from {{ ref("orders") }}')


@pytest.fixture
def dbt(tmp_path):
    return Dbt(tmp_path)


def test_the_recipe_keeps_each_build_and_gives_dbts_own_counts(dbt):
    content = Content(dbt.project)
    good = dbt.shell(recipe())
    break_a_model(dbt)
    own = own_counts(good, dbt.shell(recipe(), expect=1))

    assert own == {"executions": 2, "failed": 1, "tasks": 10, "tasks_failed": 1}
    assert content.counts(*FIGURES) == own
    assert "Binder Error" in content.site_text()


def test_a_build_in_both_its_results_and_its_events_counts_once(dbt):
    content = Content(dbt.project)
    break_a_model(dbt)
    own = own_counts(dbt.shell("dbt-ol build", expect=1))

    shutil.copy(dbt.events, content.path / "executions")
    # dbt-ol sends nothing for a skipped model, so the events alone have fewer tasks.
    alone = ("executions", "failed", "tasks_failed")
    assert content.counts(*alone) == {name: own[name] for name in alone}
    shutil.copy(dbt.project / "target/run_results.json", content.path / "executions")
    assert content.counts(*FIGURES) == own


def test_a_stale_source_is_a_failed_task(dbt):
    content = Content(dbt.project)
    dbt.shell("dbt run --select orders")
    said = dbt.shell("dbt source freshness", expect=1)
    shutil.copy(dbt.project / "target/sources.json", content.path / "executions")

    own = {"tasks": said.count(" START "), "tasks_failed": said.count(" ERROR STALE ")}
    assert content.counts(*own) == own == {"tasks": 2, "tasks_failed": 1}
