"""The lists that give ids their names, and say which flow a run or a step belongs to."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from generator.wording import excerpt

UNKNOWN_FLOW = "Unknown flow"
NO_INTEGRATION = "Unknown integration"
LONGEST_IN_A_SENTENCE = 60


class Resource(NamedTuple):
    """An integration, flow, step, connection or run. Its fields say which, not its file's name."""

    id: str
    name: str
    integration_id: str
    """Of a flow."""
    parent_id: str
    """Of an integration that lies within another."""
    flow_id: str
    """Of a run."""
    step_ids: tuple[str, ...]
    """Of a flow."""
    template_id: str
    """The flow from which this one takes its steps."""
    is_template: bool
    """It lends its steps to other flows, and never runs."""
    created: int | None
    gone_since: int | None
    """The instant at which `pull` first found it deleted."""
    version: str
    """Of two records of one id, the later has the greater version."""


class Names:
    def __init__(self, resources: Iterable[Resource], reported_flows: Iterable[str]) -> None:
        """`reported_flows` are the ids that downloads name as flows, whatever the lists say of them."""
        self._reported_flows = set(reported_flows) - {""}
        ordered = sorted(resources, key=lambda each: (each.version, each.name))
        self._resources = {resource.id: resource for resource in ordered}

    def name(self, resource_id: str) -> str:
        resource = self._resources.get(resource_id)
        return resource.name if resource and resource.name else resource_id

    def flow(self, flow_id: str) -> str:
        """Returns a flow's name, with its integration or its id if another flow has that name too."""
        return (self.name(flow_id) or UNKNOWN_FLOW) + self._flow_marks.get(flow_id, "")

    def short_flow(self, flow_id: str) -> str:
        """Returns the same for a sentence: masked, and shortened without losing what tells it apart."""
        mark = self._flow_marks.get(flow_id, "")
        return f"{_short(self.name(flow_id) or UNKNOWN_FLOW)} {excerpt(mark)}".rstrip()

    def runnable_flows(self, instant: int) -> list[str]:
        """Returns the listed flows that have steps, unless they are known to be newer than this instant."""
        return [flow.id for flow in self._with_steps if flow.created is None or flow.created < instant]

    def existed_at(self, resource_id: str, instant: int) -> bool:
        resource = self._resources.get(resource_id)
        return not resource or resource.gone_since is None or instant < resource.gone_since

    def is_deleted(self, resource_id: str) -> bool:
        resource = self._resources.get(resource_id)
        return resource is not None and resource.gone_since is not None

    def lineage(self, flow_id: str) -> list[str]:
        """Returns the ids of a flow's integration and of those above it, the topmost first."""
        flow = self._resources.get(flow_id)
        ids: list[str] = []
        current = flow.integration_id if flow else None
        while current and current not in ids:
            ids.insert(0, current)
            current = parent.parent_id if (parent := self._resources.get(current)) else None
        return ids

    def integration_name(self, integration_id: str) -> str:
        mark = f" ({integration_id})" if integration_id in self._twin_integrations else ""
        return self.name(integration_id) + mark

    def integration(self, flow_id: str) -> str:
        lineage = self.lineage(flow_id)
        return self.integration_name(lineage[0]) if lineage else NO_INTEGRATION

    def child(self, flow_id: str) -> str:
        lineage = self.lineage(flow_id)
        return self.integration_name(lineage[-1]) if len(lineage) > 1 else ""

    @cached_property
    def flow_ids(self) -> list[str]:
        flows = (each for each in self._resources.values() if not each.flow_id and not each.is_template)
        return [flow.id for flow in flows if flow.integration_id or self._steps_of(flow)]

    def flows_of(self, events: pa.Table) -> pa.ChunkedArray:
        """Finds each row's flow by its `flow_id`, its run, or a step that only one flow has. Else it is blank."""
        flows = events["flow_id"]
        if not pc.any(is_blank := pc.equal(flows, "")).as_py():
            return flows
        runs, steps = self._owners
        found = (
            _look_up(events["run_id"], runs),
            *(_look_up(events[n], steps) for n in ("import_id", "export_id")),
        )
        return pc.if_else(is_blank, pc.coalesce(*found, flows), flows)

    def _steps_of(self, flow: Resource) -> tuple[str, ...]:
        template = self._resources.get(flow.template_id)
        return flow.step_ids or (template.step_ids if template else ())

    @cached_property
    def _with_steps(self) -> list[Resource]:
        return [flow for flow in map(self._resources.__getitem__, self.flow_ids) if self._steps_of(flow)]

    @cached_property
    def _all_flows(self) -> set[str]:
        """A step may name an integration just as a flow does, so the steps are taken out."""
        resources = self._resources.values()
        listed = set(self.flow_ids).difference(*(each.step_ids for each in resources))
        return listed | self._reported_flows | {each.flow_id for each in resources if each.flow_id}

    @cached_property
    def _twin_integrations(self) -> set[str]:
        lineages = list(filter(None, map(self.lineage, self._all_flows)))
        tops, children = {ids[0] for ids in lineages}, {ids[-1] for ids in lineages if len(ids) > 1}
        return _twins(tops, self.name) | _twins(children, self.name)

    @cached_property
    def _flow_marks(self) -> dict[str, str]:
        twins = _twins(self._all_flows | {""}, lambda flow: self.name(flow) or UNKNOWN_FLOW) - {""}
        home = {flow: self.child(flow) or self.integration(flow) for flow in twins if self.lineage(flow)}
        housemates = _twins(home, lambda flow: f"{home[flow]} {self.name(flow)}")
        return {flow: f" ({home[flow] if flow in home and flow not in housemates else flow})" for flow in twins}

    @cached_property
    def _owners(self) -> tuple[pa.Table, pa.Table]:
        runs = {each.id: each.flow_id for each in self._resources.values() if each.flow_id}
        users: dict[str, set[str]] = {}
        for flow in self._with_steps:
            for step in self._steps_of(flow):
                users.setdefault(step, set()).add(flow.id)
        return _as_table(runs), _as_table({step: min(flows) for step, flows in users.items() if len(flows) == 1})


def _short(name: str) -> str:
    return excerpt(name, LONGEST_IN_A_SENTENCE)


def _twins(ids: Iterable[str], name_of: Callable[[str], str]) -> set[str]:
    """Returns the ids whose name a reader could not tell from another's, once it is masked and shortened."""
    shown = {each: _short(name_of(each)).casefold() for each in ids}
    uses = Counter(shown.values())
    return {each for each, name in shown.items() if uses[name] > 1}


def _as_table(flows: Mapping[str, str]) -> pa.Table:
    return pa.table({"id": pa.array(list(flows), pa.string()), "flow": pa.array(list(flows.values()), pa.string())})


def _look_up(ids: pa.ChunkedArray, owners: pa.Table) -> pa.ChunkedArray:
    return owners["flow"].take(pc.index_in(ids, owners["id"].combine_chunks()))
