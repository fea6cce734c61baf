"""Undoing backslash escapes, HTML entities, doubled quotes and percent-encoding, while tracking each character."""

import html
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote_plus

DEEPEST = 4
"""How many times text may have been escaped in one way."""

HINT = r"\\|&#?[0-9a-z]{2,8};|%[0-9a-f]{2}|\+[0-9]{4,6}\+|\+[:=]"

# Some JSON writers escape characters that end no string, so these are undone before anything is judged.
_NEEDLESS = re.compile(r"\\(?:[\\/]|u00(?:3[cdeCDE]|26|2[bB]))")
_BACKSLASHED = re.compile(r"""\\(?:["'\\/nrt]|u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2})""")
_ENTITY = re.compile(r"&#?[0-9A-Za-z]{2,8};")
# As in a CSV field or an SQL string. An empty string has only punctuation around it.
_DOUBLED_QUOTE = re.compile(r"""(["'])(?:\1(?=[^\s,:;.)}\]"'\\&])|(?<=[^\s:=,(\[{"']["'])\1)""")
_PERCENT = re.compile(r"(?i)%[c-f][0-9a-f](?:%[89ab][0-9a-f]){1,3}|%[0-9a-f]{2}")
_PERCENT_OR_PLUS = re.compile(rf"{_PERCENT.pattern}|\+")
_SURELY_A_FORM = re.compile(r"%(?:3A|2C)\+|\+[a-z]{1,20}\+")
_unquote = lru_cache(maxsize=256)(unquote_plus)


class Layer(NamedTuple):
    text: str
    place: Callable[[int], int]
    """Turns a place in `text` into its place in the text as it was given."""


def layers(text: str) -> Iterator[Layer]:
    """Yields the text, and then each form that it takes as its escapes are undone, one kind at a time."""
    layer = Layer(text, lambda place: place)
    yield (layer := _undone(layer, _NEEDLESS, _unbackslash_needless) or layer)
    for _ in range(DEEPEST):
        before = layer
        for escape, undo in ((_BACKSLASHED, _unbackslash), (_ENTITY, html.unescape), (_DOUBLED_QUOTE, _undouble)):
            if inner := _undone(layer, escape, undo):
                yield (layer := inner)
        # A plus is a space in a form, and itself in an address, so where that is in doubt both are tried.
        as_address = _undone(layer, _PERCENT, _unquote)
        as_form = _undone(layer, _PERCENT_OR_PLUS, _unquote) if "+" in layer.text else None
        if as_form and as_form.text != (as_address or layer).text:
            yield as_form
            if as_address and _SURELY_A_FORM.search(layer.text) and " " not in layer.text:
                layer = as_form
                continue
        if as_address:
            yield (layer := as_address)
        if layer is before:
            return


def _unbackslash_needless(escape: str) -> str:
    return escape if escape == "\\\\" else _unbackslash(escape)


def _unbackslash(escape: str) -> str:
    if escape[1] in "ux":
        return chr(int(escape[2:], 16))
    return {"n": "\n", "r": "\r", "t": "\t"}.get(escape[1], escape[1])


def _undouble(quotes: str) -> str:
    return quotes[0]


def _undone(outer: Layer, escape: re.Pattern[str], undo: Callable[[str], str]) -> Layer | None:
    if not escape.search(outer.text):
        return None
    # From each of `starts` on, the inner text lies that many of `shifts` before the outer.
    starts, shifts = [0], [0]

    def replace(found: re.Match[str]) -> str:
        plain = undo(found[0])
        shifts.append(shifts[-1] + len(found[0]) - len(plain))
        starts.append(found.end() - shifts[-1])
        return plain

    if (text := escape.sub(replace, outer.text)) == outer.text:
        return None
    return Layer(text, lambda place: outer.place(place + shifts[bisect_right(starts, place) - 1]))
