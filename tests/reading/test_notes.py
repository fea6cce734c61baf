from datetime import date

import pytest

from generator.reading.discovery import Finder
from generator.reading.reader import read_file
from generator.settings import load_settings
from generator.sources.notes.read import read_note
from tests.commands import tree

NAME = "notes/2026-11-03 confidential.md"


def read(content, text):
    content.write(NAME, text)
    (file,) = Finder(content.path, ()).files("notes")
    return read_file(file, load_settings(content.path), read_note)


def test_a_note_has_a_subject_a_ticket_and_a_day_until_which_it_is_known(content):
    settings = 'job = "Nightly"\nplanned = true # agreed\nticket = https://t.example/1#c2\nknown_until = 2026-11-20'
    file = read(content, f"+++\n{settings}\n+++\nMoving house.")
    (note,) = file.records
    assert (note.job, note.report, note.flow, note.planned) == ("Nightly", None, None, True)
    assert (note.ticket, note.known_until) == ("https://t.example/1#c2", date(2026, 11, 20).toordinal())
    assert len(note.days) == 1
    assert file.days == range(note.days.start, note.known_until + 1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('system = "Acme"\n\nText', "outside its front matter"),
        ("**System:** Acme\n\nText", "outside its front matter"),
        ("# Title\n---\nsystem: Acme\n---\nText", "outside its front matter"),
        ("+++\ndate = 2026-11-03\n+++\n- report = ACME", "outside its front matter"),
        ('+++ system = "Acme" +++', "outside its front matter"),
        ("+++\nsystem = Acme\nsystem = Zenith\n+++", "twice"),
        ("+++\nplanned = maybe\n+++", "true or false"),
        ("+++\nticket = OPS-12\n+++", "no link"),
        ("+++\nknown_until = soon\n+++", "known_until"),
    ],
)
def test_a_note_whose_settings_are_in_doubt_is_reported_and_not_shown(content, text, cause):
    file = read(content, text)
    assert not file.records
    assert cause in file.faults.fatal


def test_prose_with_colons_is_no_setting(content):
    assert read(content, "From: the desk\nReport: all is well\n\n---\n\nThe system: fine").records


@pytest.mark.parametrize(
    ("text", "readers"),
    [
        ('# Upgrade\n\n+++\nsystem = "Acme"\n+++\n', ["Acme"]),
        ("+++\nreport = ACME\n+++\n", ["Acme"]),
        ("+++\nreport = NO_SUCH\n+++\n", []),
        ("+++\njob = Nightly\n+++\n", []),
        ("+++\nflow = Orders\n+++\n", []),
        ("", ["Acme", "Zenith"]),
    ],
)
def test_a_note_and_its_name_reach_only_the_systems_that_it_is_for(content, text, readers):
    content.write(NAME, f"{text}It is confidential.")
    for system in ("Acme", "Zenith"):
        content.report("2026-11-03", "sent", system=system)
    for system in ("Acme", "Zenith"):
        content.build("--system", system)
        assert any(b"confidential" in data for data in tree(content.site).values()) == (system in readers)
