"""A bad row costs only itself, and is reported with its line."""

import codecs
import gzip

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generator.reading import scan
from tests.reading.samples import CLEAN, EVENTS, MESSAGE, NOON, TABLES, as_csv, event, read

HEADER = as_csv(TABLES[EVENTS][:1])


def row(key, **fields):
    return as_csv([event(key, **fields)])


def with_message(key, unescaped):
    return row(key, message="@").replace("@", unescaped)


def keys(events):
    return [each["key"] for each in events]


BAD_ROWS = {
    "too few fields": ("bad,1,export\n", "3 fields where the header has 20"),
    "too many fields": (row("bad").replace("\n", ",x\n"), "21 fields"),
    "too many fields, on two lines": (row("bad", message=MESSAGE).replace("bad", "bad,x,y,z,z"), "24 fields"),
    "a time": (row("bad", time="soon"), "time 'soon' is not a time"),
    "a duration": (row("bad", timeTaken="n/a", message=MESSAGE), "timeTaken 'n/a' is not a number"),
    "no type": (row("bad", kind=""), "no type"),
    "binary data": (row("bad", message="a\0\nb"), "binary data"),
    "a stray quote": (with_message("bad", '"oops'), "quote"),
    "a quote not doubled": (with_message("bad", '"said "no" twice"'), "quote is out of place"),
}


@pytest.mark.parametrize("kind", BAD_ROWS)
@pytest.mark.parametrize("following", ["plain", MESSAGE], ids=["plain", "quoted"])
def test_a_bad_row_costs_only_itself(kind, following, tmp_path):
    bad, cause = BAD_ROWS[kind]
    text = "Title\n" + HEADER + row("a", message=MESSAGE) + "\n" + bad + row(" b", message=following) + row("c")
    events, faults = read(tmp_path, EVENTS, text)
    assert (keys(events), faults.lines) == (["a", " b", "c"], [6])
    assert cause in faults.reason()


def test_two_stray_quotes_swallow_nothing_between_them(tmp_path):
    events, faults = read(tmp_path, EVENTS, HEADER + with_message("a", '"big') + row("b") + with_message("c", '12"'))
    assert (keys(events), faults.lines) == (["b", "c"], [2])


def test_a_quote_inside_a_plain_field_is_text(tmp_path):
    events, faults = read(tmp_path, EVENTS, HEADER + with_message("a", '5" pipe') + with_message("b", '6" pipe'))
    assert ([each["message"] for each in events], faults) == (['5" pipe', '6" pipe'], None)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_cut_anywhere_in_a_row_is_reported_and_spoils_no_other(encoding, tmp_path):
    start = HEADER + row("Zürich")
    whole = (start + row("b", message=MESSAGE)).encode(encoding)
    for size in range(len(start.encode(encoding)) + 1, len(whole) - 2):
        events, faults = read(tmp_path, EVENTS, whole[:size])
        assert keys(events) == ["Zürich"], size
        assert faults.fatal or faults.lines[0] == 3
        assert "cut off" in faults.reason()


def test_a_cut_gzip_file_is_reported(tmp_path):
    _, faults = read(tmp_path, EVENTS, gzip.compress(CLEAN[EVENTS].encode())[:-4])
    assert "gzip data is cut off" in faults.reason()


def test_lines_are_right_beyond_the_first_block(tmp_path):
    good = row("a", message="x" * 900 + "\n" + "y" * 100)
    count = scan.BLOCK_BYTES // len(good) + 10
    events, faults = read(tmp_path, EVENTS, HEADER + good * count + row("bad", time="soon") + "short\n" + good)
    assert (len(events), sorted(faults.lines)) == (count + 1, [2 * count + 2, 2 * count + 3])


# In UTF-16, the first three hold the bytes of a line feed.
MESSAGES = st.text('上Ċ\u0a05\u0100 é😀,"\n', max_size=12).map("<{}>".format)
SAVED = st.sampled_from([(b"", "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le"), (codecs.BOM_UTF16_BE, "utf-16-be")])


@settings(max_examples=150)
@given(
    rows=st.lists(MESSAGES | st.sampled_from(list(BAD_ROWS)), max_size=12),
    saved=SAVED,
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    block_bytes=st.integers(10, 250).map(lambda half: 2 * half),
)
def test_where_blocks_end_changes_nothing(rows, saved, line_end, block_bytes, tmp_path_factory):
    text, bad_lines = HEADER, []
    for number, each in enumerate(rows):
        if each in BAD_ROWS:
            bad_lines.append(text.count("\n") + 1)
        text += BAD_ROWS[each][0] if each in BAD_ROWS else row("a", time=NOON + number, message=each)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scan, "BLOCK_BYTES", block_bytes)
        data = saved[0] + text.replace("\n", line_end).encode(saved[1])
        events, faults = read(tmp_path_factory.getbasetemp() / "blocks", EVENTS, data)
    assert [each["message"] for each in events] == [each for each in rows if each not in BAD_ROWS]
    assert sorted(faults.lines if faults else []) == bad_lines
