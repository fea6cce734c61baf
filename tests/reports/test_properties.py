import tempfile
from collections import Counter
from pathlib import Path

from hypothesis import example, given, settings
from hypothesis import strategies as st

from generator.wording import share
from tests.builders import STATES, Content, event, milliseconds, weekdays

statuses = st.lists(st.sampled_from([*STATES, "parked"]), max_size=6)
report_days = st.dictionaries(
    st.tuples(st.sampled_from(["Alpha", "Beta"]), st.sampled_from(weekdays("2026-10-26", "2026-11-05"))),
    statuses,
    min_size=1,
    max_size=8,
)
rows = st.lists(st.tuples(st.integers(0, 3), st.sampled_from(["", "A"]), st.sampled_from(["import", "error"])))


@settings(max_examples=25)
@given(report_days)
def test_statuses_sum_to_items(days):
    with tempfile.TemporaryDirectory() as folder:
        content = Content(Path(folder))
        for (system, day), items in days.items():
            content.report(day, *items, system=system)
        figures = content.figures()["deliveries"]
    truth = Counter(status for items in days.values() for status in items)
    counted = {status: figures[status.replace(" ", "_")] for status in STATES} | {"parked": figures["other"]}
    assert +Counter(counted) == truth
    assert figures["items"] == truth.total()
    assert figures["expected"] == truth.total() - truth["not available"]


@settings(max_examples=15)
@given(report_days, st.randoms(use_true_random=False))
def test_order_naming_and_duplication_of_files_change_nothing(days, random):
    with tempfile.TemporaryDirectory() as folder:
        tidy, messy = Content(Path(folder, "tidy")), Content(Path(folder, "messy"))
        copies = [each for each in days.items() for _ in range(random.randint(1, 3))]
        random.shuffle(copies)
        for (system, day), items in days.items():
            tidy.report(day, *items, system=system)
        for number, ((system, day), items) in enumerate(copies):
            messy.report(day, *items, system=system, file=f"{number % 2}/report ({number}).json")
        assert messy.figures() == tidy.figures()


@settings(max_examples=30)
@given(st.lists(st.tuples(rows, st.booleans()), min_size=1, max_size=4))
@example([([(0, "a", "export")], True), ([(0, "b", "export")], True)])
@example([([(0, "a", "export")] * 2, True), ([(0, "a", "export")], True), ([(0, "a", "export")], True)])
@example([([(0, "a", "export")], True), ([(0, "a", "export")] * 2, True)])
def test_an_event_counts_as_often_as_the_file_that_has_it_most(files):
    start = milliseconds("2026-11-03T12:00:00Z")
    truth = Counter()
    with tempfile.TemporaryDirectory() as folder:
        content = Content(Path(folder))
        for number, (own, names_its_flow) in enumerate(files):
            flow = {"_flowId": "flow"} if names_its_flow else {}
            content.events(f"{number}.csv", [event(start + at, traceKey=key, type=t, **flow) for at, key, t in own])
            truth |= Counter(own)
        figures = content.figures()["flow_events"]["production"]
    assert figures["events"] == truth.total()
    assert figures["errors"] == sum(times for row, times in truth.items() if row[2] == "error")


@given(st.integers(1, 10**9), st.integers(1, 10**9), st.integers(0, 2))
def test_a_share_never_rounds_to_all_or_nothing(sent, short, digits):
    assert 0 < float(share(100 * sent / (sent + short), digits).removesuffix("%")) < 100
