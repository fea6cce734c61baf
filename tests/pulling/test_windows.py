from collections import Counter
from datetime import UTC, datetime, timedelta

from hypothesis import given
from hypothesis import strategies as st

from generator.sources.celigo.stored import DownloadRecord
from generator.sources.celigo.windows import TimeSpan, plan

INTEGRATIONS = {"a": "shop", "b": "shop", "c": "warehouse"}
HOUR = timedelta(hours=1)
ORIGIN = datetime(2026, 10, 20, tzinfo=UTC)

spans = st.builds(
    lambda start, length: TimeSpan(ORIGIN + start * HOUR, ORIGIN + (start + length) * HOUR),
    st.integers(0, 300),
    st.integers(-5, 200),
)
downloads = st.builds(
    lambda span, flows: DownloadRecord(flow_ids=tuple(flows), start=span.start, end=span.end),
    spans,
    st.sets(st.sampled_from("abcd")),
)


def flow_hours(flows, start, end):
    return [(flow, start + n * HOUR) for flow in flows for n in range((end - start) // HOUR)]


@given(spans, st.lists(downloads, max_size=6))
def test_a_plan_asks_once_for_exactly_what_is_missing_within_the_vendors_limits(wanted, stored):
    windows = plan(wanted, INTEGRATIONS, stored)
    covered = {hour for download in stored for hour in flow_hours(download.flow_ids, download.start, download.end)}
    asked = Counter(hour for window in windows for hour in flow_hours(window.flow_ids, *window.span))
    assert asked == Counter(set(flow_hours(INTEGRATIONS, *wanted)) - covered)
    for window in windows:
        assert HOUR <= window.span.end - window.span.start <= 72 * HOUR
        assert {INTEGRATIONS[flow] for flow in window.flow_ids} == {window.integration_id}
    assert [window.span.start for window in windows] == sorted(window.span.start for window in windows)
