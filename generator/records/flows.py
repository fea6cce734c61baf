"""The lists that give ids their names, and say which flow a run or a step belongs to."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

UNKNOWN_FLOW = "Unknown flow"
NO_INTEGRATION = "Unknown integration"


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
    gone_since: int | None
    """The instant at which `pull` first found it deleted."""
    version: str
    """Of two records of one id, the later has the greater version."""


class Names:
    def __init__(self, resources: Iterable[Resource]) -> None:
        ordered = sorted(resources, key=lambda each: (each.version, each.name))
        self._resources = {resource.id: resource for resource in ordered}

    def name(self, resource_id: str) -> str:
        resource = self._resources.get(resource_id)
        return resource.name if resource and resource.name else resource_id

    def flow(self, flow_id: str) -> str:
        return self.name(flow_id) or UNKNOWN_FLOW

    def existed_at(self, resource_id: str, instant: int) -> bool:
        resource = self._resources.get(resource_id)
        return not resource or resource.gone_since is None or instant < resource.gone_since

    def lineage(self, flow_id: str) -> list[str]:
        """The ids of a flow's integration and of those above it, the topmost first."""
        flow = self._resources.get(flow_id)
        ids: list[str] = []
        current = flow.integration_id if flow else None
        while current and current not in ids:
            ids.insert(0, current)
            current = parent.parent_id if (parent := self._resources.get(current)) else None
        return ids

    def integration(self, flow_id: str) -> str:
        lineage = self.lineage(flow_id)
        return self.name(lineage[0]) if lineage else NO_INTEGRATION

    def child(self, flow_id: str) -> str:
        lineage = self.lineage(flow_id)
        return self.name(lineage[-1]) if lineage[1:] else ""

    @cached_property
    def flow_ids(self) -> list[str]:
        flows = (each for each in self._resources.values() if not each.flow_id)
        return [flow.id for flow in flows if flow.integration_id or flow.step_ids]

    def flows_of(self, events: pa.Table) -> pa.ChunkedArray:
        """Each row's flow: by its `flow_id`, then by its run, then by a step that only one flow has; else blank."""
        flows = events["flow_id"]
        if not pc.any(is_blank := pc.equal(flows, "")).as_py():
            return flows
        runs, steps = self._owners
        found = (
            _look_up(events["run_id"], runs),
            *(_look_up(events[n], steps) for n in ("import_id", "export_id")),
        )
        return pc.if_else(is_blank, pc.coalesce(*found, flows), flows)

    @cached_property
    def _owners(self) -> tuple[pa.Table, pa.Table]:
        runs = {each.id: each.flow_id for each in self._resources.values() if each.flow_id}
        users: dict[str, set[str]] = {}
        for flow_id in self.flow_ids:
            for step in self._resources[flow_id].step_ids:
                users.setdefault(step, set()).add(flow_id)
        return _as_table(runs), _as_table({step: min(flows) for step, flows in users.items() if len(flows) == 1})


def _as_table(flows: Mapping[str, str]) -> pa.Table:
    return pa.table({"id": pa.array(list(flows), pa.string()), "flow": pa.array(list(flows.values()), pa.string())})


def _look_up(ids: pa.ChunkedArray, owners: pa.Table) -> pa.ChunkedArray:
    return owners["flow"].take(pc.index_in(ids, owners["id"].combine_chunks()))
