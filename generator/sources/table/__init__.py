"""Anybody's table of deliveries, corrections or runs, as CSV, xlsx, Parquet or flat JSON records."""

from generator.sources.source import Format, Source
from generator.sources.table.corrections import read_corrections
from generator.sources.table.deliveries import read_deliveries

SOURCE = Source([Format("deliveries", read_deliveries), Format("corrections", read_corrections)])
