"""dbt: run_results.json and sources.json."""

from generator.sources.dbt.artifacts import is_artifact, read_artifact
from generator.sources.source import Format, Source

SOURCE = Source([Format("executions", read_artifact, is_artifact)])
