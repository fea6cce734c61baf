"""Anybody's table of deliveries, corrections or runs, as CSV, xlsx, Parquet or flat JSON records."""

from generator.sources.source import Format, Source
from generator.sources.table.corrections import read_corrections
from generator.sources.table.deliveries import read_deliveries
from generator.sources.table.runs import is_table_of_runs, read_runs

SOURCE = Source(
    [
        Format("deliveries", read_deliveries),
        Format("corrections", read_corrections),
        Format("executions", read_runs, is_table_of_runs),
    ]
)
