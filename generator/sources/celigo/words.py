"""Celigo's headers and pages, as reports are told of them."""

import re

from generator.records.events import TYPES, EventPlatform
from generator.settings import Settings

HEADERS = {
    "key": "traceKey",
    "time": "time",
    "type": "type",
    "took": "timeTaken",
    "run_id": "_flowJobId",
    "export_id": "_exportId",
    "import_id": "_importId",
    "position": "oIndex",
    "connection_id": "_connectionId",
    "retry_key": "retryDataKey",
    "origin_url": "exportDataURI",
    "destination_url": "importDataURI",
    "origin_field": "exportField",
    "destination_field": "importField",
    "source": "source",
    "code": "code",
    "message": "message",
    "legacy_id": "legacyId",
    "classification": "classification",
    "request_key": "reqAndResKey",
    "flow_id": "_flowId",
}
"""Our name for each column, and Celigo's. Only a report of several flows has the last."""
_FROM_LISTENER = re.compile("receiv|listen|webhook", re.IGNORECASE)


def host(region: str) -> str:
    return "integrator.io" if region == "us" else f"{region}.integrator.io"


def platform(settings: Settings) -> EventPlatform:
    site = f"https://{host(settings.flow_events.region)}"
    return EventPlatform(
        HEADERS,
        export_page=f"{site}/exports/edit/exports/{{id}}",
        import_page=f"{site}/imports/edit/imports/{{id}}",
        connection_page=f"{site}/connections/edit/connections/{{id}}",
        is_attempt=_is_attempt,
    )


def _is_attempt(kind: str) -> bool:
    """Says whether an event of this type is a record passing a step.

    Celigo does not publish its type for a resolved error, so a type that is not known is taken for one.
    """
    return kind in TYPES or bool(_FROM_LISTENER.search(kind))
