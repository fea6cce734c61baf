"""The record that says which flows and times a download of events covers."""

from typing import NamedTuple

RECORD_SUFFIX = ".download.json"
"""Ends the name of each record that `pull` writes."""


class Download(NamedTuple):
    integration_id: str
    flow_ids: tuple[str, ...]
    instants: range
    """The time that was asked for, in milliseconds since 1970."""
    status: str
    """How it ended, in words."""
    is_whole: bool
    """The platform completed it, and left nothing out."""
    completed: int | None
    file: str
    """The events, as the name of a file in the same folder. Empty when none were stored."""
