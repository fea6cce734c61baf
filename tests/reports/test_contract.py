"""What every report must do, so that every output can render it."""

import json
from datetime import date

import pytest

from generator import periods
from generator.reports.parts import Table
from generator.request import Request
from generator.service.content import REPORTS, read_book
from generator.settings import load_settings
from generator.settings.reports import declarations
from tests.commands import SAMPLE, run

pytestmark = pytest.mark.parametrize("kind", REPORTS, ids=lambda kind: kind.folder)


def sections(kind, name):
    period = periods.named(name, as_of := date(2026, 11, 5))
    return read_book(Request(SAMPLE, load_settings(SAMPLE), as_of, (period,)), [kind]).sections(period, None)


@pytest.mark.parametrize("period", ["last-30-days", "2020-01"])
def test_it_describes_itself_with_or_without_data(kind, period):
    for section in sections(kind, period):
        tabs = section.tabs()
        names = [tab.name for tab in tabs]
        assert names[0] == section.name
        assert len(set(names)) == len(names)
        assert json.loads(json.dumps(section.summary, allow_nan=False)) == section.summary
        assert all(card.label and card.text and card.help for card in section.cards())
        links = [each.link for each in (*section.cards(), *section.findings())]
        assert {link.partition("#")[0] for link in links if link and link[0] != "/"} <= set(names)
        for table in (block for tab in tabs for block in tab.blocks if isinstance(block, Table)):
            assert any(table.title == declared.title or table.name == declared.name for declared in kind.tables)
            assert all(column.help and column.key in table.rows for column in table.columns)


def test_it_measures_the_targets_that_it_declares(kind):
    measured = {key for section in sections(kind, "last-30-days") for key in section.measures()}
    assert measured == {target.key for target in declarations()[kind.folder].targets}


def test_a_period_with_no_data_says_what_the_content_covers_and_meets_no_target(kind):
    for section in sections(kind, "2020-01"):
        assert "The content covers" in section.absence
        assert all(value is None or (key == "max_silent_days" and value) for key, value in section.measures().items())


def test_an_empty_folder_says_how_to_fill_it_and_no_folder_leaves_it_out(kind, content):
    content.build()
    assert not list(content.site.glob(f"*/{kind.folder}*"))
    (content.path / kind.folder).mkdir()
    assert kind.how_to_fill in content.build().output
    assert "are stored yet" in content.page(f"last-30-days/{kind.folder}.html")


def test_an_unreadable_file_is_named_everywhere(kind, content):
    content.write(f"{kind.folder}/broken.json", '{"data": {"items": [')
    assert f"{kind.folder}/broken.json: " in content.build(expect=3).stderr
    assert json.loads(content.page("last-30-days/summary.json"))["complete"] is False
    assert "are stored yet" not in content.page(f"last-30-days/{kind.folder}.html")
    for page in content.site.rglob("*.html"):
        assert f"{kind.folder}/broken.json" in page.read_text(), page
    run("build", content.path, "--single-file", "--out", content.site / "one.html", expect=3)
    assert f"{kind.folder}/broken.json" in content.page("one.html")
