"""A period's figures and findings with no site: as JSON, as text, or as Markdown for a CI job's summary."""

import json
from collections.abc import Mapping
from typing import Any

from generator.rendering.links import PublishedLinks
from generator.service.overview import Overview
from generator.service.summary import summary_of


def as_json(value: Mapping[str, Any]) -> str:
    return json.dumps(value, indent=2) + "\n"


def summary_text(overview: Overview, form: str) -> str:
    if form == "json":
        return as_json(summary_of(overview)).rstrip()

    from generator.rendering.theme import theme_of

    request = overview.context.request
    links = PublishedLinks.to("" if request.system else request.settings.base_url, overview.period, request.settings)
    template = "check/summary.md" if form == "markdown" else "check/summary.txt"
    return theme_of(request).render(template, title=request.settings.title, overview=overview, href=links).rstrip()
