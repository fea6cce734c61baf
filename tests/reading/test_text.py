from hypothesis import given, settings
from hypothesis import strategies as st

from generator.text import as_utf8, decode

WESTERN = "abc, \n£€éüßñ’–"


@settings(max_examples=500)
@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff"), min_size=1),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_unicode_text_comes_back_as_it_was(text, encoding):
    assert decode(text.encode(encoding)) == text
    assert as_utf8(text.encode(encoding)) == text.encode()


@settings(max_examples=300)
@given(st.lists(st.sampled_from(WESTERN), min_size=1).map(" ".join))
def test_windows_1252_comes_back_as_it_was(text):
    assert decode(text.encode("cp1252")) == text
