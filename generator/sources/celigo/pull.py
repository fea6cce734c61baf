"""Celigo: the lists that give ids their names, then the events that are not yet stored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from generator.pulling.logins import bearer_login
from generator.pulling.puller import Puller
from generator.pulling.remotes import Remote
from generator.pulling.writer import Listed, Record
from generator.settings import Settings
from generator.sources.celigo.event_reports import EventReports
from generator.sources.celigo.lists import Flow, Integration, read_list
from generator.sources.celigo.sandboxes import PRODUCTION, SANDBOX, by_environment, move_downloads, sandbox_of
from generator.sources.celigo.windows import RETENTION, TimeSpan, Window, cover_by_flow, describe_days, plan, reach
from generator.sources.celigo.words import host


@dataclass(frozen=True)
class _Task:
    window: Window
    label: str

    def __str__(self) -> str:
        return self.label


def remotes(settings: Settings) -> list[Remote]:
    return [
        Remote(
            f"Celigo {environment}",
            table.url or api_address(settings.flow_events.region),
            partial(bearer_login, table.token_env),
            partial(pull_celigo, environment=environment, wait_minutes=table.wait_minutes),
        )
        for environment, table in settings.pull.celigo.items()
    ]


def api_address(region: str) -> str:
    return f"https://api.{host(region)}"


def pull_celigo(puller: Puller, environment: str, wait_minutes: float) -> None:
    flows = _read_list(puller, environment, "flows", Flow)
    if flows is None:
        return
    if not flows:
        remarks = puller.outcome.problems if environment == PRODUCTION else puller.outcome.notes
        remarks.append("This token sees no flows. Check its rights and its environment.")
    integrations = _read_list(puller, environment, "integrations", Integration)
    lists: dict[str, Sequence[Listed] | None] = {"integrations": integrations}
    lists |= {kind: _read_list(puller, environment, kind, Listed) for kind in ("exports", "imports", "connections")}
    names = {integration.id: integration.name for integration in integrations or ()}

    folders = by_environment(puller, environment, flows)
    if environment != SANDBOX and len(folders[environment]) < len(flows):
        events = puller.writer.content / "flow-events"
        trials = {flow.id for flow in flows if flow.sandbox}
        move_downloads(puller, trials, events / environment, events / sandbox_of(environment))
    for name, own in folders.items():
        reports = EventReports(puller, name, wait_minutes)
        others = {flow.id for flow in flows}.difference(flow.id for flow in own)
        for kind, records in ({"flows": own} | lists).items():
            with puller.attempt(f"flow-events/{name}/{kind}.json"):
                if records is not None:
                    change = puller.writer.save_list(reports.folder / f"{kind}.json", records, elsewhere=others)
                    puller.outcome.changes.append(change)
        reports.resume(elsewhere=others)
        _pull_events(puller, reports, [flow for flow in own if not flow.is_abstract], names)


def _read_list(puller: Puller, environment: str, kind: str, shape: type[Record]) -> list[Record] | None:
    with puller.attempt(f"flow-events/{environment}/{kind}.json"):
        return read_list(puller.session, kind, shape)
    return None


def _pull_events(puller: Puller, reports: EventReports, flows: list[Flow], names: Mapping[str, str | None]) -> None:
    zone = puller.request.settings.zone

    def as_task(window: Window) -> _Task:
        owner = names.get(window.integration_id) or window.integration_id or "Flows without an integration"
        return _Task(window, f"{puller.session.quote(owner)}, {describe_days([window.span], zone)}")

    def pull_again(task: _Task) -> None:
        if reports.pull_again(task.window):
            puller.outcome.notes.append(f"{task}: two reports were empty while others arrived, so it had no events.")

    period = TimeSpan.of_period(puller.request.periods[0], zone)
    integration_of_flow = {flow.id: flow.integration_id or "" for flow in flows}
    windows = plan(period.within(reach(puller.clock())), integration_of_flow, reports.whole_downloads())
    puller.for_each([as_task(window) for window in windows], lambda task: reports.pull(task.window))
    puller.for_each([as_task(window) for window in sorted(reports.empty_windows)], pull_again)
    _tell_what_is_out_of_reach(puller, period, flows, reports)


def _tell_what_is_out_of_reach(puller: Puller, period: TimeSpan, flows: list[Flow], reports: EventReports) -> None:
    horizon = reach(puller.clock()).start
    cover = cover_by_flow(reports.whole_downloads())
    lost = {
        flow.id: gaps
        for flow in flows
        if (gaps := list(period.within(TimeSpan(flow.created_at or period.start, horizon)).without(cover[flow.id])))
    }
    if not lost:
        return
    days = describe_days((gap for gaps in lost.values() for gap in gaps), puller.request.settings.zone)
    which = "" if len(lost) == len(flows) else f" for {len(lost):,} of {len(flows):,} flows"
    # No later pull can mend this, so it fails only a pull that could do nothing else.
    remarks = puller.outcome.problems if period.end <= horizon else puller.outcome.notes
    remarks.append(
        f"Beyond Celigo's reach of {RETENTION.days} days, and not pulled in full{which}: {days}. "
        f"If you have older downloads, put them in {reports.folder}."
    )
