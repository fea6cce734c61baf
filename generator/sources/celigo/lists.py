"""Celigo's lists, reduced to ids, names and the links between them."""

from urllib.parse import urljoin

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


def read_list(session: Session, kind: str, shape: type[Record]) -> list[Record]:
    records: list[Record] = []
    visited = set()
    target = f"v1/{kind}"
    while target not in visited:
        visited.add(target)
        reply = session.get(target)
        records += parse(reply, list[shape], empty=[])  # type: ignore[valid-type]
        if "next" not in reply.links:
            return records
        target = urljoin(str(reply.url), reply.links["next"]["url"])
    raise Failure("the pages of the list lead in a circle. Pull again later.")
