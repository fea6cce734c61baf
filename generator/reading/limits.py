"""How much input is too much. Each is far above real use; docs/formats.md lists them."""

MB = 1 << 20

FILE_BYTES = 8192 * MB
"""A file, and a gzipped one once unpacked."""
PACKING_RATIO = 500
"""Real tables and JSON shrink to about a twentieth. This applies beyond the first `PACKING_GRACE_BYTES`."""
PACKING_GRACE_BYTES = 64 * MB
WHOLE_BYTES = 256 * MB
"""What must be held at once: a JSON document or line, a log, or an unpacked workbook."""
ROW_BYTES = 4 * MB
ROWS = 50_000_000
WORKBOOK_CELLS = 30_000_000
BAD_RECORDS = 100_000
"""A file with more is of some other kind, and is read no further."""
TITLE_ROWS = 100
NOTE_BYTES = 100_000
