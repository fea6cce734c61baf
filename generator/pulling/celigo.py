"""Celigo: the lists that give ids their names, then the events that are not yet stored."""

from dataclasses import dataclass

from generator.pulling.celigo_lists import Flow, Integration, read_list
from generator.pulling.event_reports import EventReports
from generator.pulling.job import Job
from generator.pulling.store import Listed, Record
from generator.pulling.windows import RETENTION, Span, Window, cover_by_flow, describe_days, plan, reach


@dataclass(frozen=True)
class _Task:
    window: Window
    label: str

    def __str__(self) -> str:
        return self.label


def api_address(region: str) -> str:
    return "https://api.integrator.io" if region == "us" else f"https://api.{region}.integrator.io"


def pull_celigo(job: Job, environment: str, wait_minutes: float) -> None:
    reports = EventReports(job, environment, wait_minutes)
    zone = job.request.settings.zone

    def pull_list(kind: str, shape: type[Record]) -> list[Record] | None:
        records = None
        with job.attempt(f"flow-events/{environment}/{kind}.json"):
            records = read_list(job.session, kind, shape)
            job.outcome.changes.append(job.store.save_list(reports.folder / f"{kind}.json", records))
        return records

    flows = pull_list("flows", Flow)
    if flows is None:
        return
    names = {integration.id: integration.name for integration in pull_list("integrations", Integration) or ()}
    for kind in ("exports", "imports", "connections"):
        pull_list(kind, Listed)
    if not flows:
        job.outcome.notes.append("This token sees no flows. Check its rights and its environment.")

    def as_task(window: Window) -> _Task:
        owner = names.get(window.integration_id) or window.integration_id or "Flows without an integration"
        return _Task(window, f"{job.session.quote(owner)}, {describe_days([window.span], zone)}")

    reports.resume()
    period = Span.of_period(job.request.periods[0], zone)
    integration_of_flow = {flow.id: flow.integration_id or "" for flow in flows}
    windows = plan(period.within(reach(job.clock())), integration_of_flow, reports.whole_downloads())
    job.for_each([as_task(window) for window in windows], lambda task: reports.pull(task.window))
    _tell_what_is_out_of_reach(job, period, flows, reports)


def _tell_what_is_out_of_reach(job: Job, period: Span, flows: list[Flow], reports: EventReports) -> None:
    horizon = reach(job.clock()).start
    cover = cover_by_flow(reports.whole_downloads())
    lost = {
        flow.id: gaps
        for flow in flows
        if (gaps := list(period.within(Span(flow.created_at or period.start, horizon)).without(cover[flow.id])))
    }
    if not lost:
        return
    days = describe_days((gap for gaps in lost.values() for gap in gaps), job.request.settings.zone)
    which = "" if len(lost) == len(flows) else f" for {len(lost):,} of {len(flows):,} flows"
    # No later pull can mend this, so it fails only a pull that could do nothing else.
    (job.outcome.problems if period.end <= horizon else job.outcome.notes).append(
        f"Beyond Celigo's reach of {RETENTION.days} days, and not pulled in full{which}: {days}. "
        f"If you have older downloads, put them in {reports.folder}."
    )
