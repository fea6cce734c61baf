"""LOC: execution results and saved logs."""

from generator.sources.loc.read import read_executions
from generator.sources.source import Format, Source

SOURCE = Source([Format("executions", read_executions)])
