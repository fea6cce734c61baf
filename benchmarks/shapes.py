"""The benchmark's data: the workload's sizes, and shapes that it lacks. Each is a content folder and expected.json."""

import csv
import json
import random
import shutil
import statistics
from collections import Counter
from datetime import timedelta
from functools import partial

from benchmarks import job_runs, workload
from benchmarks.workload import LAST, SIZES

ROWS_A_BATCH = 17_000
BATCHES_A_GB = 400
_DESTINATION = '\n[notify.operations]\nurl_env = "OPERATIONS_WEBHOOK_URL"\n'
"""`notify` needs one, even for a dry run."""


class Data:
    """Makes each folder when it is first asked for, and keeps it for later runs."""

    def __init__(self, folder, seed):
        self.folder, self.seed = folder, seed

    def __getitem__(self, name):
        target = self.folder / name
        if not target.exists():
            unfinished = self.folder / f"{name}.unfinished"
            shutil.rmtree(unfinished, ignore_errors=True)
            if name in SHAPES:
                expected = SHAPES[name](self, random.Random(f"{name}{self.seed}"), unfinished / "content")
                workload.save(unfinished / "expected.json", expected)
            else:
                workload.main(unfinished, name, self.seed)
                with (unfinished / "content/site.toml").open("a", encoding="utf-8") as settings:
                    settings.write(_DESTINATION)
            unfinished.rename(target)
        return target

    def content(self, name):
        return self[name] / "content"

    def expected(self, name):
        return json.loads((self[name] / "expected.json").read_bytes())

    def copy(self, name, content, *patterns):
        """Copies site.toml, and the files that match, into `content`."""
        source = self.content(name)
        for path in (path for pattern in ("site.toml", *patterns) for path in source.glob(pattern)):
            target = content / path.relative_to(source)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)


def last_days(count):
    return [LAST - timedelta(n) for n in reversed(range(count))]


def over(days, **figures):
    return {"period": {"first": str(days[0]), "last": str(days[-1])}, "complete": True, **figures}


def named_flows(data, content):
    """Copies the workload's name lists, and returns the ids of each flow and its steps."""
    data.copy("tiny", content, "flow-events/production/*.json")
    kinds = ("flows", "exports", "imports", "connections")
    lists = [json.loads((content / f"flow-events/production/{kind}.json").read_bytes()) for kind in kinds]
    return [[record["_id"] for record in records] for records in zip(*lists, strict=True)]


def write_download(content, rows):
    """Writes all rows to one file, and returns their figures."""
    kinds, jobs, taken = Counter(), set(), []
    with (content / "flow-events/production/report.csv").open("w", newline="", encoding="utf-8") as out:
        writer = csv.writer(out, lineterminator="\n")
        writer.writerow(workload.COLUMNS)
        for row in rows:
            writer.writerow(row)
            kinds[row[2]] += 1
            taken.append(row[3])
            jobs.add(row[4])
    figures = {"events": kinds.total(), "runs": len(jobs), "errors": kinds["error"], "ignored": kinds["ignore"]}
    return {"production": figures | {"time_taken_median_ms": statistics.median(taken)}}


def one_download(data, rng, content, *, day_count, batches, shuffled=False):
    flows, days = named_flows(data, content), last_days(day_count)
    batch_days = (days[batch * day_count // batches] for batch in range(batches))
    rows = (row for day in batch_days for row in workload.events_of_day(rng, day, flows, ROWS_A_BATCH))
    if shuffled:
        rows = list(rows)
        rng.shuffle(rows)
    return over(days, flow_events=write_download(content, rows))


def deliveries_only(data, _rng, content):
    data.copy("year", content, "groups.json", "deliveries/*")
    return {key: data.expected("year")[key] for key in ("period", "complete", "deliveries")}


def saved_ten_times(data, _rng, content):
    shutil.copytree(data.content("quarter"), content)
    for path in list(content.glob("flow-events/*/*.csv")):
        for copy in range(2, 11):
            shutil.copyfile(path, path.with_stem(f"{path.stem} ({copy})"))
    return data.expected("quarter")


def single_executions(data, rng, content):
    data.copy("tiny", content)
    days = last_days(400)
    figures = workload.executions(rng, content, days, set(days), 125)
    for path in list(content.glob("executions/*.jsonl")):
        for number, line in enumerate(path.read_bytes().splitlines()):
            path.with_name(f"{path.stem}-{number}.json").write_bytes(line)
        path.unlink()
    return over(days, executions=figures)


def everything_fails(data, rng, content):
    """One day at the rates of `year`, on which no item, event or execution succeeds."""
    _, reports, items, _, events, runs = SIZES["year"]
    rows = workload.events_of_day(rng, LAST, named_flows(data, content), events)
    for row in rows:
        source, code, message, label = rng.choice(workload.ERRORS)
        row[2], row[15:18], row[19] = "error", [source, code, message.format(n=rng.randrange(900))], label
    for number in range(reports):
        report = workload.daily_report(rng, f"SYS{number}", LAST, ["failed"] * items, late=True)
        workload.save(content / f"deliveries/{number}.json", report)
    noon = workload.stamp(workload.midnight(LAST) + timedelta(hours=12))
    failed = {"triggerType": "ApiRoute", "creationTimestamp": noon, "completionTimestamp": noon, "status": "Error"}
    results = [{"_metadata": failed | {"executionId": f"run-{number}"}} for number in range(runs)]
    workload.save(content / "executions/results.json", results)
    return over(
        [LAST],
        deliveries={"failed": reports * items, "sent": 0},
        flow_events=write_download(content, rows),
        executions={"execution_error": runs, "complete": 0},
    )


def many_systems(data, rng, content, *, systems):
    """Each system has one feed of five items, for 30 days."""
    data.copy("tiny", content)
    days = last_days(30)
    return over(days, deliveries=workload.deliveries(rng, content, days, set(days), systems, 5))


def runs_of_jobs(_data, rng, content, *, write_day, day_count, jobs, tasks):
    days = last_days(day_count)
    return over(days, executions=job_runs.write_runs(rng, content, days, write_day, jobs=jobs, tasks=tasks))


# The same days with ten times the records on each.
_days, _reports, _items, *_rates = SIZES["quarter"]
SIZES["quarter-x10"] = (_days, _reports * 10, _items, *(rate * 10 for rate in _rates))

AWKWARD_SHAPES = {
    "1gb-csv-400-days": partial(one_download, day_count=400, batches=BATCHES_A_GB),
    "1gb-csv-3-days": partial(one_download, day_count=3, batches=BATCHES_A_GB),
    "shuffled-rows": partial(one_download, day_count=90, batches=90, shuffled=True),
    "saved-ten-times": saved_ten_times,
    "single-executions": single_executions,
    "everything-fails": everything_fails,
}
SHAPES = AWKWARD_SHAPES | {"year-deliveries": deliveries_only}
SHAPES |= {f"{systems}-systems": partial(many_systems, systems=systems) for systems in (50, 500)}
SHAPES["dbt-year"] = partial(runs_of_jobs, write_day=job_runs.write_dbt, day_count=365, jobs=1, tasks=100)
SHAPES |= {
    f"{form}-{jobs}-jobs": partial(runs_of_jobs, write_day=write_day, day_count=50, jobs=jobs, tasks=20)
    for form, write_day in job_runs.TASK_WRITERS.items()
    for jobs in (100, 1000)
}
