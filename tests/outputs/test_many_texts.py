"""What is done to many texts at once must equal what is done to each."""

import csv
import io

import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st
from markupsafe import escape

from generator.masking import MASKING, mask
from generator.rendering.escaping import printed
from generator.rendering.links import SiteLinks
from generator.rendering.spreadsheet import GUARDING, QUOTING, guarded, rewritten
from generator.rendering.theme import Theme
from generator.rendering.tree import TreeView
from generator.reports.parts import Branch, Fact, Tree
from generator.tones import Tone

PIECES = ["password=", "hunter2x", "a@b.co", "SO-1", *" =+-@'\",;<>&\t\r\n\0é"]
odd_texts = st.lists(st.sampled_from(PIECES), max_size=4).map("".join)


@given(st.dictionaries(st.integers(0, 299), odd_texts, max_size=5))
def test_an_odd_text_is_found_wherever_it_lies_among_plain_ones(odd):
    texts = [odd.get(place, f"SO-{place}") for place in range(300)]
    assert printed(texts) == [escape(mask(text)) for text in texts]
    assert GUARDING.of_each(texts) == list(map(guarded, texts))
    assert rewritten(pa.array(texts), MASKING.then(GUARDING)).to_pylist() == [guarded(mask(text)) for text in texts]
    assert next(csv.reader(io.StringIO(",".join(QUOTING.of_each(texts)), newline=""))) == texts


def test_text_that_looks_like_a_blank_of_a_branch_stays_text():
    odd = "<blank 3> {0} {} %s"
    texts = {"errors": [odd], "logs": [(odd, odd)], "previews": [(odd, odd)]}
    branch = Branch(odd, odd, Tone.BAD, odd, odd, "", (Fact(odd, odd),), **texts)
    html = TreeView(Tree([branch]), SiteLinks("../", "week"), Theme(None)).branches
    assert html.count(escape(odd)) == 11
    assert "<blank" not in html
