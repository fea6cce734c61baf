"""Times whole commands beside the pandas baseline, checks their figures, and prints a Markdown table.

Exits with 1 if a command fails or a figure is wrong. A missed limit is only reported.
"""

import compileall
import json
import os
import platform
import secrets
import sys
import tempfile
import time
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from pathlib import Path

import click
import psutil

from benchmarks.job_runs import TASK_WRITERS
from benchmarks.measure import Cost, measure
from benchmarks.pages import time_pages
from benchmarks.shapes import AWKWARD_SHAPES, Data
from benchmarks.workload import LAST
from generator.errors import Exit
from generator.workers import process_count
from tests.commands import COMMAND, ROOT, assert_holds
from tests.pulling.served_workload import pull_workload

GB = 10**9
ENOUGH_SECONDS, MOST_RUNS, TURNS = 4, 3, 3
BASELINE = [sys.executable, Path(__file__).with_name("peer_pandas.py")]
HEADER = "| Work | Time | Peak memory | Compared with | Ratio | Limit | Result |\n|---|--:|--:|---|--:|---|---|"
OUT = object()
"""In a command, stands for a path that is new on each run."""


@dataclass(frozen=True)
class Row:
    work: str
    cost: Cost
    against: tuple[str, Cost] | None = None
    most_ratio: float | None = None
    most_seconds: float | None = None
    most_gb: float | None = None

    def __str__(self):
        seconds, gb = self.cost.seconds, self.cost.peak_bytes / GB
        compared, ratio = "", None
        if self.against:
            name, other = self.against
            compared, ratio = f"{name}: {other.seconds:.2f} s, {other.peak_bytes / GB:.2f} GB", seconds / other.seconds
        limits = [(ratio, self.most_ratio, "×"), (seconds, self.most_seconds, " s"), (gb, self.most_gb, " GB")]
        met = {f"{most:g}{unit}": value <= most for value, most, unit in limits if most}
        missed = ", ".join(limit for limit, is_met in met.items() if not is_met)
        result = f"**missed** {missed}" if missed else "met" if met else ""
        cells = [
            f"{seconds:.2f} s",
            f"{gb:.2f} GB" if gb else "",
            compared,
            f"{ratio:.3f}" if ratio else "",
            ", ".join(met),
            result,
        ]
        return f"| {self.work} | {' | '.join(cells)} |"


def _read_through(folder):
    """Brings files into the system's cache, which may have dropped them, so that no command waits for the disk."""
    for path in (each for each in folder.rglob("*") if each.is_file()):
        with path.open("rb") as stream:
            while stream.read(1 << 20):
                pass


class Bench:
    def __init__(self, data):
        self.data, self.baselines = data, {}
        self.scratch = self.output = None

    def new_folder(self):
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def time(self, *arguments, program=COMMAND, cache=None, suffix="", good_exits=(0,)):
        """Returns the best of three runs, or of fewer if they are long. Each has an empty cache unless one is given."""
        for folder in (each for each in arguments if isinstance(each, Path) and each.name == "content"):
            _read_through(folder)
        costs = []
        while len(costs) < MOST_RUNS and sum(cost.seconds for cost in costs) < ENOUGH_SECONDS:
            self.output = self.new_folder() / f"out{suffix}"
            command = [*program, *(self.output if argument is OUT else argument for argument in arguments)]
            costs.append(measure(command, {"TALLYBOOK_CACHE": str(cache or self.new_folder())}, good_exits))
        return min(costs)

    def span(self, name):
        period = self.data.expected(name)["period"]
        return period["first"], period["last"]

    def whole(self, name):
        """The arguments that cover all of a workload."""
        first, last = self.span(name)
        return self.data.content(name), "--from", first, "--to", last

    def summary(self, period):
        return json.loads((self.output / period / "summary.json").read_bytes())

    def baseline(self, name):
        if name not in self.baselines:
            self.baselines[name] = self.time(self.data.content(name), OUT, *self.span(name), program=BASELINE)
        return f"baseline on `{name}`", self.baselines[name]

    def build_beside_baseline(self, name):
        """Times the two in turns, since a machine's speed drifts, and returns the best of each."""
        builds, baselines = [], []
        for _ in range(TURNS):
            self.baselines.pop(name, None)
            builds.append(self.build(name))
            baselines.append(self.baseline(name)[1])
        self.baselines[name] = min(baselines)
        return min(builds), self.baseline(name)

    def build(self, name, *options):
        cost = self.time("build", *self.whole(name), *options, "--out", OUT)
        assert_holds(self.summary("-to-".join(self.span(name))), self.data.expected(name))
        return cost

    def build_period(self, period, cache=None):
        """A part of `year`. expected.json does not cover it, so callers compare one build's figures with another's."""
        cost = self.time("build", self.data.content("year"), "--period", period, "--out", OUT, cache=cache)
        return cost, self.summary(period)


def start_up(bench):
    yield Row("`--help`", bench.time("--help"), most_seconds=0.15)


def one_period(name, baseline, bench, **limits):
    yield Row(f"build `{name}`", bench.build(name), baseline and bench.baseline(baseline), **limits)


def month(bench):
    yield Row("build `month`", *bench.build_beside_baseline("month"), most_ratio=0.9)


def year(bench):
    default = process_count()
    costs = bench.build_beside_baseline("year")
    yield Row(f"build `year`, default `--jobs {default}`", *costs, most_ratio=0.45, most_gb=0.9)
    for jobs in sorted({1, 2, 4} - {default}):
        yield Row(f"build `year`, `--jobs {jobs}`", bench.build("year", "--jobs", jobs), bench.baseline("year"))


def million_tasks(form, bench):
    tenth = "a tenth of it", bench.build(f"{form}-100-jobs")
    cost = bench.build(f"{form}-1000-jobs")
    yield Row(f"1,000 jobs and a million tasks, as `{form}`", cost, tenth, most_ratio=10, most_gb=1.5)


def six_periods(bench):
    alone, figures = bench.build_period("last-90-days")
    together = bench.time("build", bench.data.content("year"), "--out", OUT)
    assert bench.summary("last-90-days") == figures, "the other periods changed the figures of last-90-days"
    yield Row("six default periods from `year`", together, ("last-90-days alone", alone), most_ratio=1.5)


def weekly(bench):
    cache = bench.new_folder()
    first, figures = bench.build_period("last-7-days")
    bench.build_period("last-7-days", cache)
    second, cached_figures = bench.build_period("last-7-days", cache)
    assert cached_figures == figures, "the cache changed the figures"
    yield Row("last-7-days from `year`, first run", first, bench.baseline("year"))
    yield Row("last-7-days from `year`, second run", second, bench.baseline("year"), most_ratio=0.08)


def growth(bench):
    yield Row("build `quarter-x10`", bench.build("quarter-x10"), ("`quarter`", bench.build("quarter")), most_ratio=10)


def systems(bench):
    """A site has a view of each system, so it must not also list every system on each page."""
    costs, sizes = {}, {}
    for name in ("50-systems", "500-systems"):
        costs[name] = bench.time("build", bench.data.content(name), "--out", OUT)
        assert_holds(bench.summary("last-30-days"), bench.data.expected(name))
        sizes[name] = sum(path.stat().st_size for path in bench.output.rglob("*") if path.is_file()) / 10**6
    few, many = sizes.values()
    assert many <= min(10 * few, 400), f"500 systems give {many:.0f} MB, and 50 give {few:.0f} MB"
    against = f"`50-systems`, {few:.0f} MB", costs["50-systems"]
    yield Row(f"six periods of `500-systems`, {many:.0f} MB", costs["500-systems"], against, most_ratio=10)


def other_commands(name, bench):
    whole = bench.whole(name)
    yield Row(f"events on `{name}`", bench.time("events", *whole, "--out", OUT, suffix=".csv"))
    yield Row(f"items on `{name}`", bench.time("items", *whole, "--out", OUT, suffix=".csv"))
    sample = "--sample", 25, "--seed", bench.data.seed, "--out", OUT
    yield Row(f"items on `{name}`, a sample of 25", bench.time("items", *whole, *sample, suffix=".csv"))
    yield Row(f"build `{name}`, `--workbook`", bench.time("build", *whole, "--workbook", "--out", OUT, suffix=".xlsx"))
    yield Row(f"build `{name}`, `--each-system`", bench.time("build", *whole, "--each-system", "--out", OUT))
    dry_run = bench.time("notify", bench.data.content(name), "--dry-run", "--state", OUT, suffix=".json")
    yield Row(f"notify on `{name}`, `--dry-run`", dry_run)
    yield Row(f"check on `{name}`", bench.time("check", *whole, good_exits=(Exit.DONE, Exit.TARGET_MISSED)))
    mail = "--recipient", "operations@example.com", "--out", OUT
    yield Row(f"email on `{name}`", bench.time("email", *whole, *mail, suffix=".eml"))


def sealing(name, bench):
    whole = bench.whole(name)
    yield Row(f"seal on `{name}`", bench.time("seal", *whole, "--as-of", LAST + timedelta(1), "--archive", OUT))
    archive = bench.output
    yield Row(f"verify that archive of `{name}`", bench.time("verify", archive))
    yield Row(f"verify that archive of `{name}`, with `--recompute`", bench.time("verify", archive, "--recompute"))
    yield Row(f"publish that archive of `{name}` to a folder", bench.time("publish", archive, OUT))


def pulling(name, bench):
    timings = pull_workload(bench.data.content(name).parent, bench.new_folder() / "content")
    yield Row(f"pull `{name}` from local servers, in {timings['pulls']} runs", Cost(timings["seconds"], 0))
    yield Row(f"pull `{name}` again, with nothing new", Cost(timings["seconds_with_nothing_new"], 0))


def pages(name, bench):
    bench.build(name)
    for timing in time_pages(bench.output):
        yield Row(f"`{name}` in Chromium: {timing.name}", Cost(timing.seconds, 0), most_seconds=timing.limit)


CASES = {
    "help": start_up,
    "month": month,
    "year": year,
    "dbt-year": partial(one_period, "dbt-year", "year", most_ratio=0.08),
    "year-deliveries": partial(one_period, "year-deliveries", "year", most_ratio=0.25, most_gb=1),
    "six-periods": six_periods,
    "weekly": weekly,
    "growth": growth,
    **{f"tasks-{form}": partial(million_tasks, form) for form in TASK_WRITERS},
    "systems": systems,
    "commands-month": partial(other_commands, "month"),
    "commands-year": partial(other_commands, "year"),
    "sealing-month": partial(sealing, "month"),
    "sealing-year": partial(sealing, "year"),
    "pull-month": partial(pulling, "month"),
    "pull-quarter": partial(pulling, "quarter"),
    "pages-month": partial(pages, "month"),
    "pages-year": partial(pages, "year"),
    **{shape: partial(one_period, shape, None) for shape in AWKWARD_SHAPES},
}


def run_case(bench, name):
    """Prints its rows, and says whether every command worked and gave the right figures."""
    start = time.perf_counter()
    with tempfile.TemporaryDirectory(dir=bench.data.folder) as bench.scratch:
        try:
            for row in CASES[name](bench):
                click.echo(row)
        except (AssertionError, KeyError, FileNotFoundError) as error:
            click.echo(f"| {name} | | | | | | **failed** |")
            click.echo(f"{name}: {type(error).__name__}: {error}", err=True)
            return False
    click.echo(f"{name} took {time.perf_counter() - start:.0f} s, with the making of any data.", err=True)
    return True


@click.command(help=__doc__)
@click.option("--seed", type=int, help="The workload's seed.  [default: one that --work holds, else a new one]")
@click.option("--work", type=click.Path(path_type=Path), help="Keep the generated data here, and use it again.")
@click.option("--only", multiple=True, type=click.Choice(list(CASES)), help="Run this case; may be repeated.")
@click.option("--skip", multiple=True, type=click.Choice(list(CASES)), help="Leave this case out; may be repeated.")
def main(seed, work, only, skip):
    compileall.compile_dir(ROOT / "generator", quiet=1)  # Installing does this, and a checkout may be set not to.
    with tempfile.TemporaryDirectory(prefix="tallybook-bench-") as temporary:
        work = work or Path(temporary)
        if seed is None:
            kept = (int(path.name.removeprefix("seed-")) for path in work.glob("seed-[0-9]*"))
            seed = min(kept, default=secrets.randbelow(10**6))
        bench = Bench(Data(work / f"seed-{seed}", seed))
        bench.data.folder.mkdir(parents=True, exist_ok=True)
        click.echo(
            f"Seed {seed}. {platform.system()} {platform.machine()}, {os.cpu_count()} cores, "
            f"{psutil.virtual_memory().total / GB:.0f} GB, Python {platform.python_version()}. "
            f"Best of {MOST_RUNS} runs, or of as many as start within {ENOUGH_SECONDS} s. "
            "Memory is sampled RSS, summed over all processes.\n"
        )
        click.echo(HEADER)
        worked = [run_case(bench, name) for name in only or CASES if name not in skip]
    sys.exit(not all(worked))


if __name__ == "__main__":
    main()
