import time
from datetime import datetime

import openpyxl
import pytest
from xlsxwriter import Workbook

from generator.outputs.workbook import tables as workbook_tables
from generator.outputs.workbook.sheets import Sheets
from tests.builders import item, read_csv
from tests.commands import SAMPLE, figures, run
from tests.outputs.test_hostile_text import LEAKS, write_content


def workbook_of(content, out, *arguments, expect=0):
    run("build", content, "--workbook", "--out", out, *arguments, expect=expect)
    return openpyxl.load_workbook(out)


def records(sheet):
    labels, *rows = sheet.values
    return [dict(zip(labels, row, strict=True)) for row in rows]


def cells_of(workbook):
    return [cell for sheet in workbook for row in sheet.iter_rows() for cell in row if cell.value is not None]


def sheets_with(workbook, text):
    return [sheet for sheet in workbook.worksheets[1:] if any(text in row for row in sheet.values)]


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    return workbook_of(SAMPLE, tmp_path_factory.mktemp("workbook") / "report.xlsx", "--period", "2026-10")


def test_the_cover_has_the_verdict_and_the_figures_as_numbers(sample):
    summary = figures(SAMPLE, "--period", "2026-10")
    lines = {name.partition(" (")[0]: rest for name, *rest in reversed(list(sample["Cover"].values)) if name}
    assert lines["Verdict"][1] == summary["verdict"]
    assert lines["First day"][0] == datetime.fromisoformat("2026-10-01")
    assert lines["Held back"][0] == summary["deliveries"]["held_back"]
    assert 0.9 < lines["Items sent"][0] < 1
    assert {"Targets", "Findings", "deliveries", *sample.sheetnames[1:]} <= lines.keys()


def test_each_table_of_the_site_is_a_sheet_with_all_its_rows(sample, tmp_path):
    run("build", SAMPLE, "--period", "2026-10", "--out", tmp_path / "site")
    tables = [path for path in (tmp_path / "site/2026-10").glob("*.csv") if "." not in path.stem]
    named = {path.stem.replace("-", " ").capitalize(): path for path in tables if len(path.stem) <= 31}
    named = {name: path for name, path in named.items() if "sandbox" not in name}
    assert len(named) > 10
    for name, path in named.items():
        sheet, rows = sample[name], read_csv(path)
        assert (sheet.max_row - 1, sheet.freeze_panes) == (len(rows), "A2"), name
        assert sheet.auto_filter.ref == sheet.dimensions


def test_cells_have_real_types_and_times_are_on_the_sites_clock(content, tmp_path):
    content.report("2026-10-01", "sent", "sent", "failed")
    book = workbook_of(content.path, tmp_path / "a.xlsx", "--period", "2026-10")
    row = next(row for row in records(book["Deliveries by day"]) if row["Sent"])
    assert (row["Day"], row["Sent"], row["Share sent"]) == (datetime.fromisoformat("2026-10-01"), 2, 0.6667)
    assert row["Updated"] == datetime.fromisoformat("2026-10-01T09:00")


def test_the_calendar_is_in_colour(content, tmp_path):
    content.report("2026-10-01", "sent")
    content.report("2026-10-02", "sent", "failed")
    sheet = workbook_of(content.path, tmp_path / "a.xlsx", "--period", "2026-10")["Deliveries calendar"]
    assert [cell.value for cell in sheet[3][:3]] == ["Alpha", 100, 50]
    assert len({cell.fill.fgColor.rgb for cell in sheet[3][1:4]}) == 3


def test_hostile_text_is_masked_and_is_never_a_formula(content, tmp_path):
    write_content(content)
    cells = cells_of(workbook_of(content.path, tmp_path / "a.xlsx", "--period", "last-30-days", expect=3))
    assert any(str(cell.value).startswith("=cmd|") for cell in cells)
    assert [cell.value for cell in cells if cell.data_type == "f" or LEAKS.search(str(cell.value))] == []


@pytest.mark.parametrize("text", ["{=1+1}", "007", "1e5", "https://example.com/", "<r><b></r>", "<r>&</r>"])
def test_text_stays_as_it_is(content, tmp_path, text):
    content.report("2026-11-03", item("failed", message=text))
    assert sheets_with(workbook_of(content.path, tmp_path / "a.xlsx"), text)


def test_a_text_too_long_for_a_cell_is_given_whole_elsewhere(content, tmp_path):
    message = "🙂 " * 12_000 + "end"
    content.report("2026-11-03", item("failed", message=message))
    book = workbook_of(content.path, tmp_path / "a.xlsx")
    assert max(len(str(cell.value).encode("utf-16-le")) // 2 for cell in cells_of(book)) <= 32_767
    pointer = next(str(cell.value) for cell in cells_of(book) if str(cell.value).startswith("[Whole in Long texts"))
    number = int(pointer.partition("]")[0].split()[-1])
    assert message in "".join(row["Content"] for row in records(book["Long texts"]) if row["Text"] == number)


def test_rows_past_a_sheets_limit_go_on_to_the_next(content, tmp_path, monkeypatch):
    monkeypatch.setattr(workbook_tables, "MOST_ROWS", 5)
    for day in range(1, 11):
        content.report(f"2026-10-{day:02}", *["sent"] * day)
    book = workbook_of(content.path, tmp_path / "a.xlsx", "--from", "2026-10-01", "--to", "2026-10-10")
    parts = [records(book[f"Deliveries by day ({number} of 3)"]) for number in (1, 2, 3)]
    assert sorted(row["Sent"] for part in parts for row in part) == list(range(1, 11))


def test_sheet_names_are_valid_and_apart(tmp_path):
    with Workbook(tmp_path / "a.xlsx") as book:
        sheets = Sheets(book, "")
        names = [sheets.add(title).name for title in ("x" * 40, "X" * 41, "'a/b?'", "History", "[]")]
    assert names == ["x" * 30 + "…", "X" * 27 + "… #2", "a b", "History #2", "Sheet"]


def test_one_systems_workbook_names_no_other(content, tmp_path):
    for system in ("Acme", "Zenith"):
        content.report("2026-11-03", item("failed", group=system), system=system)
    text = " ".join(
        str(cell.value) for cell in cells_of(workbook_of(content.path, tmp_path / "a.xlsx", "--system", "Acme"))
    )
    assert ("Acme" in text, "zenith" in text.lower()) == (True, False)


def test_the_same_input_gives_the_same_bytes_in_any_zone(content, tmp_path, monkeypatch):
    content.report("2026-11-03", "sent", "failed")
    first = workbook_of(content.path, tmp_path / "a.xlsx")
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "Asia/Tokyo")
        time.tzset()
        workbook_of(content.path, tmp_path / "b.xlsx")
    time.tzset()
    assert (tmp_path / "a.xlsx").read_bytes() == (tmp_path / "b.xlsx").read_bytes()
    assert first.properties.created == datetime.fromisoformat("2026-11-05")


def test_a_workbook_that_was_worked_in_is_never_replaced(content, tmp_path):
    content.report("2026-11-03", "sent")
    workbook_of(content.path, out := tmp_path / "a.xlsx")
    workbook_of(content.path, out).save(out)
    before = out.read_bytes()
    assert "saved since" in run("build", content.path, "--workbook", "--out", out, expect=2).output
    assert out.read_bytes() == before


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--out", "a.csv"], "ends in .xlsx"),
        (["--out", "content/a.xlsx"], "take it for data"),
        (["--single-file"], "not both"),
        (["--period", "last-week", "--period", "last-month"], "one"),
    ],
)
def test_a_wrong_request_is_explained(content, tmp_path, monkeypatch, options, cause):
    monkeypatch.chdir(tmp_path)
    assert cause in run("build", content.path, "--workbook", *options, expect=2).output
