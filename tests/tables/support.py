"""One table in each of the forms that it can be saved in."""

import io

import pyarrow as pa
import pyarrow.parquet as pq

from tests.reading.samples import as_csv, as_json, as_lines, as_xlsx


def records(rows):
    return [{name: cell for name, cell in zip(rows[0], row, strict=True) if cell != ""} for row in rows[1:]]


def parquet(table, **options):
    pq.write_table(table, data := io.BytesIO(), **options)
    return data.getvalue()


def as_parquet(rows):
    return parquet(pa.table({name: [cell or None for cell in cells] for name, *cells in zip(*rows, strict=True)}))


FORMS = {
    "csv": as_csv,
    "xlsx": as_xlsx,
    "parquet": as_parquet,
    "json": lambda rows: as_json(records(rows)),
    "jsonl": lambda rows: as_lines(records(rows)),
}


def rows_of(text):
    return [line.strip().split(",") for line in text.strip().splitlines()]


def reasons(figures):
    return " ".join(problem["reason"] for problem in figures["unreadable"])


def paste_advice(content):
    """Does as a user would: copies the end of what `build` prints to the end of site.toml."""
    printed = content.build(expect=3).stderr
    block = printed[printed.index("\n\n[") :]
    with (content.path / "site.toml").open("a", encoding="utf-8") as settings:
        settings.write(block)
    return block
