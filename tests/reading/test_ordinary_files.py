"""However a file was saved, the site is the same as for the clean file."""

import codecs
import csv
import gzip
import io
import re
import unicodedata
from datetime import UTC, datetime

import pytest

from tests.commands import assert_holds, figures
from tests.reading.samples import (
    CLEAN,
    DELIVERIES,
    EVENTS,
    MESSAGE,
    NOON,
    RECORDS,
    TABLES,
    WEEK,
    as_csv,
    as_json,
    as_lines,
    as_xlsx,
    built,
    write,
)

ISO = re.compile(r"2026-\d\d-\d\d(T.*Z)?")


def without_digests(site):
    """Only what names the input's bytes or lines may differ."""
    kept = {name: data for name, data in site.items() if not re.search("sources|SHA256SUMS", name)}
    return {name: re.sub(rb"(,deliveries/[^,]+),\d+", rb"\1", data) for name, data in kept.items()}


@pytest.fixture(scope="module")
def clean_site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clean")
    return without_digests(built(write(folder / "content", CLEAN), folder / "site"))


def test_the_clean_files_give_the_right_figures(tmp_path):
    summary = figures(write(tmp_path, CLEAN), *WEEK)
    assert_holds(summary, {"complete": True, "deliveries": {"sent": 5, "failed": 1, "held_back": 1}})
    assert_holds(summary, {"corrections": {"sent": 1, "failed": 1, "to_send": 1}, "executions": {"execution_error": 2}})
    assert summary["flow_events"]["production"]["events"] == 3


def test_the_clean_files_give_the_right_rows(clean_site):
    tables = (io.StringIO(data.decode("utf-8-sig")) for name, data in clean_site.items() if name.endswith(".csv"))
    cells = {cell for table in tables for row in csv.reader(table) for cell in row}
    assert {MESSAGE, "Léger", "Gaz à Paris", "Dépôts", "£3 to £4", "000123", "NA"} <= cells


def every_file(save):
    return {name: save(text) for name, text in CLEAN.items()}


def but_settings(files):
    return {name: data for name, data in files.items() if name != "site.toml"}


def tables(save):
    return {name: save(rows) for name, rows in TABLES.items()}


def records(save):
    return {name: save(stored) for name, stored in RECORDS.items()}


def cells(change, rows):
    return [rows[0], *([change(cell) for cell in row] for row in rows[1:])]


def dated(pattern):
    def change(cell):
        if not (found := ISO.fullmatch(cell)):
            return cell
        return datetime.fromisoformat(cell).strftime(pattern + (" %I:%M %p" if found[1] else ""))

    return tables(lambda rows: as_csv(cells(change, rows)))


def typed(cell):
    if ISO.fullmatch(cell):
        return datetime.fromisoformat(cell).replace(tzinfo=None)
    return int(cell) if re.fullmatch(r"0|[1-9]\d*", cell) else cell or None


def event_times(save):
    return {EVENTS: re.sub(rf"{str(NOON)[:8]}\d{{5}}", lambda found: save(int(found[0])), CLEAN[EVENTS])}


def crlf(text):
    return text.replace("\n", "\r\n")


def with_order(order):
    return {"site.toml": f'date_order = "{order}"\n' + CLEAN["site.toml"]}


FORMS = {
    "byte order mark": every_file(lambda text: text.encode("utf-8-sig")),
    "PowerShell's UTF-16": every_file(lambda text: crlf(text).encode("utf-16")),
    "big-endian UTF-16": every_file(lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be")),
    "Windows-1252": every_file(lambda text: crlf(text).encode("cp1252")),
    "old Mac line ends": every_file(lambda text: text.replace("\n", "\r")),
    "no last line end": every_file(str.rstrip),
    "gzip under any name": but_settings(every_file(lambda text: gzip.compress(text.encode("utf-16")))),
    "Ctrl-Z at the end": but_settings(every_file(lambda text: text + "\x1a")),
    "semicolons and sep=": tables(lambda rows: "sep=;\n" + as_csv(rows, delimiter=";")),
    "Excel's Unicode text": tables(lambda rows: crlf(as_csv(rows, delimiter="\t")).encode("utf-16")),
    "Export-Csv": tables(lambda rows: "#TYPE System.Object\n" + as_csv(rows, quoting=csv.QUOTE_ALL)),
    "title and empty rows": tables(
        lambda rows: as_csv([["[2026] Report, final"], [], *rows[:2], [""] * len(rows[0]), [], *rows[2:], [" "]])
    ),
    "other headers": tables(
        lambda rows: as_csv(row[::-1] for row in [[f" {name.upper()} " for name in rows[0]], *rows[1:]])
    ),
    "an index column": tables(lambda rows: as_csv([number or "", *row] for number, row in enumerate(rows))),
    "trailing separators": tables(lambda rows: as_csv([rows[0], *([*row, ""] for row in rows[1:])])),
    "spaces after commas": tables(lambda rows: "".join(", ".join(as_csv([[c]])[:-1] for c in r) + "\n" for r in rows)),
    "joined tables": tables(
        lambda rows: "".join("\ufeff" + as_csv([rows[0], row], quoting=csv.QUOTE_ALL) for row in rows[1:])
    ),
    "capital statuses": tables(
        lambda rows: (
            re.sub("sent|held back|to send|export|error|missed", lambda word: word[0].upper(), as_csv(rows))
            .replace("EXPORT", "export", 3)
            .replace("ERROR", "Error")
        )
    ),
    "xlsx": tables(lambda rows: as_xlsx([["Read me"]], [["Title"], [], *cells(typed, rows)])),
    "month names": dated("%a, %d %B %Y"),
    "Excel's short month names": dated("%d-%b-%y"),
    "day first": dated("%d/%m/%Y") | with_order("dmy"),
    "month first": dated("%m/%d/%y") | with_order("mdy"),
    "ISO event times": event_times(lambda time: datetime.fromtimestamp(time / 1000, UTC).isoformat()),
    "grouped event times": event_times(lambda time: f'"{time:,}"'),
    "numbers as pandas saves them": {EVENTS: re.sub(r",(1250|0),", r",\1.0,", CLEAN[EVENTS])},
    "a name typed in other ways": {
        DELIVERIES: CLEAN[DELIVERIES]
        .replace("Léger", unicodedata.normalize("NFD", "Léger"), 1)
        .replace("Léger,FX rates,2026-11-03", "LÉGER,FX\u00a0rates,2026-11-03")
    },
    "JSON on one line, escaped": records(lambda stored: as_json(stored, indent=None, ensure_ascii=True)),
    "joined JSON Lines": records(lambda stored: "".join("\ufeff" + as_lines([each]) + "\n" for each in stored)),
    "one element on each line": records(lambda stored: "[\n" + ",\n".join(as_lines(stored).splitlines()) + "\n]"),
    "ConvertTo-Json of a reply": records(lambda stored: as_json({"value": stored, "Count": len(stored)}, indent=4)),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_form_gives_the_clean_site(form, clean_site, tmp_path):
    assert CLEAN | FORMS[form] != CLEAN
    site = without_digests(built(write(tmp_path / "content", CLEAN | FORMS[form]), tmp_path / "site"))
    assert [name for name in {*site, *clean_site} if site.get(name) != clean_site.get(name)] == []
