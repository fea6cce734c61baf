"""Times the pages of a built site in Chromium, from file://, and prints a Markdown table.

A page is usable once its script has run and it has been painted. An answer runs from the keystroke or click to
the paint that shows it. A table's further rows load after the page is usable, and Plotly when it is asked for.
A pause is a stretch in which the page cannot answer. Chromium reports none under 0.05 s, so Plotly's is timed as the
longest wait of a timer that is always due. That one is also timed from a web server, on loopback.
"""

import csv
import json
import statistics
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

import click
from playwright.sync_api import sync_playwright

from tests.browser.fixtures import launch, serve

LIMIT_SECONDS, RUNS, LARGEST_TABLES = 0.3, 3, 3
_DETAIL_FOLDERS = ("days", "executions", "feeds", "jobs", "flows")
_NARROWED_TABS = ("deliveries-by-day", "corrections", "flow-events", "executions")

# The page keeps the time itself, so that talking to the browser is not counted.
_CLOCK = """
window.paintTime = () => new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));
window.usable = new Promise((done) => addEventListener("DOMContentLoaded", () => done(paintTime())));
window.longestTask = 0;
new PerformanceObserver((tasks) => {
  longestTask = Math.max(longestTask, ...tasks.getEntries().map((task) => task.duration));
}).observe({ type: "longtask" });
window.paintedWith = async (selector) => {
  while (!document.querySelector(selector)) {
    if (performance.now() > 20_000) throw new Error(`${selector} never appeared`);
    await new Promise((done) => setTimeout(done));
  }
  return paintTime();
};
"""
_ANSWER = """async ([selector, text, answer]) => {
  const target = document.querySelector(selector);
  const changed = new Promise((done, fail) => {
    new MutationObserver(done).observe(document.querySelector(answer), { childList: true });
    setTimeout(fail, 20_000, new Error(`${selector} got no answer`));
  });
  await paintTime();
  const start = performance.now();
  if (text === null) target.click();
  else Object.assign(target, { value: text }).dispatchEvent(new Event("input", { bubbles: true }));
  await changed;
  return (await paintTime()) - start;
}"""
_CUSTOM_PERIOD = """async (range) => {
  await paintTime();
  const start = performance.now();
  location.hash = range;
  return (await paintedWith(".narrowed .cards")) - start;
}"""
_ROWS_LOADED = "tablesLoaded.then(paintTime)"
_PLOTLY = """async () => {
  const start = performance.now();
  let lastTurn = start;
  window.longestWait = 0;
  const timer = setInterval(() => {
    longestWait = Math.max(longestWait, performance.now() - lastTurn);
    lastTurn = performance.now();
  });
  document.querySelector(".explore").click();
  const end = await paintedWith(".chart.drawn");
  await paintTime();
  clearInterval(timer);
  return end - start;
}"""
_LONGEST_PAUSE = "paintTime().then(() => longestTask)"


class Timing(NamedTuple):
    name: str
    seconds: float
    limit: float | None = LIMIT_SECONDS
    """None for what loads in the background."""


def time_pages(site: Path) -> list[Timing]:
    """Each is the median of a few runs, each in a new tab with nothing cached."""
    site = site.resolve()
    with sync_playwright() as playwright, launch(playwright) as browser, serve(site) as server:

        def once(address, scripts):
            with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
                context.add_init_script(_CLOCK)
                page = context.new_page()
                top = server if address.startswith(server) else f"{site.as_uri()}/"
                page.goto(f"{top}assets/icon.svg")  # Starting a tab's process is not the page's doing.
                page.goto(address, wait_until="domcontentloaded")
                return [page.evaluate(*script) / 1000 for _, _, *script in scripts]

        return [
            Timing(name, statistics.median(seconds), limit)
            for address, scripts in _cases(site, server)
            for (name, limit, *_), *seconds in zip(scripts, *(once(address, scripts) for _ in range(RUNS)), strict=True)
        ]


def _cases(site, server):
    """Each page's address, and the steps to time on it in order: a name, a limit, a script and perhaps its argument."""
    periods = [site / period["name"] for period in json.loads((site / "site.json").read_bytes())["periods"]]
    period = max(periods, key=lambda folder: sum(map(_size, folder.iterdir())))
    largest = sorted(period.glob("*.js"), key=_size)[-LARGEST_TABLES:]
    details = [max(pages, key=_size) for name in _DETAIL_FOLDERS if (pages := [*site.glob(f"{name}/*.html")])]
    tabs = [path for path in sorted(period.glob("*.html")) if _is_main_tab(path)]
    for path in (*tabs, *details, site / "sources.html", site / "help.html"):
        name = f"`{path.name if path.parent == period else path.relative_to(site).as_posix()}`"
        html = path.read_text(encoding="utf-8")
        steps = [(f"{name} usable", LIMIT_SECONDS, "usable")]
        if path.with_suffix(".js") in largest:
            steps += _table_steps(name, path.with_suffix(".csv"))
        if path.stem == "deliveries" and 'class="cell bad' in html and "data-script" in html:
            steps.append((f"{name}: all rows loaded", None, _ROWS_LOADED))
            steps.append(_answer(f"{name}: a click on a cell", ".month a.bad", None, ".drill-down [role=status]"))
        if path.stem == "deliveries-by-day" and 'class="chart' in html:
            steps.append(
                (f"{name}: the longest pause once it is open", LIMIT_SECONDS, f"{_ROWS_LOADED}.then(() => longestTask)")
            )
            steps += _plotly_steps(name)
            served = [(f"{name} over HTTP: all rows loaded", None, _ROWS_LOADED), *_plotly_steps(f"{name} over HTTP")]
            yield server + path.relative_to(site).as_posix(), served
        if path.stem == "flow-events-trace" and (key := _trace_key(site)):
            steps.append(_answer(f"{name}: a trace key", ".trace input", key, ".trace [role=status]"))
        if path.stem in _NARROWED_TABS:
            redrawn = ", with Plotly's chart" if any(_PLOTLY in step for step in steps) else ""
            steps.append((f"{name}: a custom period{redrawn}", LIMIT_SECONDS, _CUSTOM_PERIOD, _inner_range(period)))
        yield path.as_uri(), steps
    search = (site / "search.html").as_uri()
    yield search, [("`search.html` usable", LIMIT_SECONDS, "usable")]
    # Each has a tab of its own, since the first search is the one that loads the index.
    for kind, text in _searches(site).items():
        yield search, [_answer(f"a search for {kind}", "form.search input", text, ".found")]


def _inner_range(period):
    """Returns the address of all of a period's days but the first."""
    days = json.loads((period / "summary.json").read_bytes())["period"]
    return f"from={date.fromisoformat(days['first']) + timedelta(1)}&to={days['last']}"


def _searches(site):
    """Returns texts that the site's search finds, by what they are."""
    script = (site / "search/0.js").read_text(encoding="utf-8")
    keys = {kind: key for kind, key, *_ in json.loads(script[script.index("(") + 1 : script.rindex(")")])}
    texts = {
        "an item": keys.get("item"),
        "a part of a name": keys.get("item", "")[:4],
        "an execution's id": keys.get("execution"),
        "a trace key": _trace_key(site),
    }
    return {kind: text for kind, text in texts.items() if text}


def _is_main_tab(path):
    """Views of one system, and of other environments, are smaller copies of these."""
    return "." not in path.stem and "_" not in path.stem


def _table_steps(name, table):
    with table.open(encoding="utf-8-sig", newline="") as stream:
        rows = sum(1 for _ in csv.reader(stream)) - 1
    name = f"{name}, {rows:,} rows"
    return [
        (f"{name}: all loaded", None, _ROWS_LOADED),
        (f"{name}: the longest pause until then", LIMIT_SECONDS, _LONGEST_PAUSE),
        _answer(f"{name}: a filter of two words", ".table [name=q]", "20 1", ".table [role=status]"),
        _answer(f"{name}: a sort", ".table th:nth-child(2) button", None, ".table [role=status]"),
    ]


def _plotly_steps(name):
    return [
        (f"{name}: Plotly has drawn, on request", None, _PLOTLY),
        (f"{name}: the longest pause from that click until Plotly has drawn", LIMIT_SECONDS, "longestWait"),
    ]


def _answer(name, selector, text, answer):
    return name, LIMIT_SECONDS, _ANSWER, [selector, text, answer]


def _trace_key(site):
    for path in sorted(site.glob("events/**/*.csv"), key=lambda path: path.name, reverse=True):
        with path.open(encoding="utf-8-sig", newline="") as stream:
            if key := next((row["traceKey"] for row in csv.DictReader(stream) if row["traceKey"]), None):
                return key
    return None


def _size(path):
    return path.stat().st_size


@click.command(help=__doc__)
@click.argument("site", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(site):
    click.echo("| Page | Time | Result |\n|---|--:|---|")
    for name, seconds, limit in time_pages(site):
        result = "" if limit is None else "met" if seconds <= limit else f"**missed** {limit} s"
        click.echo(f"| {name} | {seconds:.2f} s | {result} |")


if __name__ == "__main__":
    main()
