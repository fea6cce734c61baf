"""LOC: execution results and saved logs."""

from generator.sources.loc.results import is_results_file, read_results
from generator.sources.loc.saved_logs import is_saved_log, read_saved_log
from generator.sources.source import Format, Source

SOURCE = Source(
    [Format("executions", read_saved_log, is_saved_log), Format("executions", read_results, is_results_file)]
)
