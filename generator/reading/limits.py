"""How much input is too much. Each is far above real use; docs/formats.md lists them."""

MB = 1 << 20

FILE_BYTES = 8192 * MB
"""A file, and a gzipped one once unpacked."""
PACKING_RATIO = 500
"""Real tables and JSON shrink to about a twentieth. This applies beyond the first `PACKING_GRACE_BYTES`."""
PACKING_GRACE_BYTES = 64 * MB
WHOLE_BYTES = 256 * MB
"""What must be held at once: a JSON document or line, an unpacked workbook, or a Parquet file."""
PARQUET_TEXT_BYTES = 1024 * MB
"""The columns of a Parquet file that are read, once unpacked."""
JSON_VALUES = 10_000_000
"""In one document or line. Tiny values take forty times their size once decoded."""
NESTING = 200
ROW_BYTES = 4 * MB
ROWS = 50_000_000
"""In a file of events, which is streamed."""
RECORDS = 5_000_000
"""In any other file, whose records are kept in memory."""
WORKBOOK_CELLS = 10_000_000
BAD_RECORDS = 100_000
"""A file with more is of some other kind, and is read no further."""
TITLE_ROWS = 100
LOG_BYTES = 16 * MB
NOTE_BYTES = 100 * 1024


def size(limit: int) -> str:
    unit, power = next((unit, power) for unit, power in (("GB", 30), ("MB", 20), ("KB", 10)) if limit >> power)
    return f"{limit >> power} {unit}"
