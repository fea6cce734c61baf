"""OpenLineage: the events of runs, from any producer."""

from generator.sources.openlineage.events import is_events_file, read_events
from generator.sources.source import Format, Source

SOURCE = Source([Format("executions", read_events, is_events_file)])
