"""Celigo's lists, reduced to ids, names and the links between them."""

import httpx
import msgspec

from generator.pulling.session import Failure, Session, parse
from generator.pulling.writer import Listed, Record
from generator.sources.celigo.stored import Instant


class Integration(Listed):
    parent_id: str | None = msgspec.field(name="_parentId", default=None)


class Step(msgspec.Struct, omit_defaults=True):
    type: str | None = None
    export_id: str | None = msgspec.field(name="_exportId", default=None)
    import_id: str | None = msgspec.field(name="_importId", default=None)


class Branch(msgspec.Struct, omit_defaults=True, rename="camel"):
    page_processors: list[Step] | None = None


class Router(msgspec.Struct, omit_defaults=True):
    branches: list[Branch] | None = None


class Flow(Listed, rename="camel"):
    integration_id: str | None = msgspec.field(name="_integrationId", default=None)
    export_id: str | None = msgspec.field(name="_exportId", default=None)
    import_id: str | None = msgspec.field(name="_importId", default=None)
    page_generators: list[Step] | None = None
    page_processors: list[Step] | None = None
    routers: list[Router] | None = None
    created_at: Instant | None = None
    abstract_flow_id: str | None = msgspec.field(name="_abstractFlowId", default=None)
    is_abstract: bool | None = None
    sandbox: bool | None = None


def read_list(session: Session, kind: str, shape: type[Record]) -> list[Record]:
    records: list[Record] = []
    visited = set()
    # Without this, the flows that are instances of an abstract flow are left out.
    query = {"includeInstances": "true"} if shape is Flow else {}
    target = httpx.URL(f"v1/{kind}")
    while target not in visited:
        visited.add(target)
        reply = session.get(str(target.copy_merge_params(query) if query else target))
        records += parse(reply, list[shape], empty=[])  # type: ignore[valid-type]
        if "next" not in reply.links:
            return records
        target = _next_page(reply)
    raise Failure("the pages of the list lead in a circle. Pull again later.")


def _next_page(reply: httpx.Response) -> httpx.URL:
    try:
        return reply.url.join(reply.links["next"]["url"])
    except (httpx.InvalidURL, ValueError):
        raise Failure("the link to the list's next page is not an address. Pull again later.") from None
