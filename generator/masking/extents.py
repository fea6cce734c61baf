"""Where a value ends, which depends on what it is written in."""

import re

from generator.masking.rules import Span

_CLOSING = {'"': '"', "'": "'", "`": "`", "“": "”", "\u2018": "’"}
_OPENING = re.compile(r"""(?:[bruN]|[A-Za-z]{0,20}(?:Str|String|Secret|bytearray)\(b?)?(["'`“\u2018])""")
# A quote closes a string only before what can follow one, since not every program escapes the quotes inside.
# An excerpt in a sentence has lost its closing quote, and ends at its ellipsis.
_STRINGS = {
    opening: re.compile(
        rf"""(?s)(?:\\.|{closing}{closing}(?![,}}\])])|{closing}(?![\s,;:.)\]}}>/&\\"'<…]|$)"""
        rf"""|(?!(?<=…) )[^{closing}])*+"""
    )
    for opening, closing in _CLOSING.items()
}

# The end of the string or element in which an unquoted value lies.
_OUTER_END = r"""(?:\\*["']|&quot;|&\#x?\d\d;)(?:[,;:.)}\]]{0,4}+(?:[\s"'\\]|&quot;|$)|/?>)|</[a-zA-Z]|<br"""
_NEXT_NAME = r"[A-Za-z_][\w.\[\]%-]{0,40}+="
_NEXT_SETTING = r";\ ?[A-Za-z][\w ]{0,40}+="
_IN_QUERY = re.compile(rf"(?:(?!&(?:amp;)?{_NEXT_NAME}|{_OUTER_END})\S)*+")
_IN_SETTINGS = re.compile(rf"(?:(?!{_NEXT_SETTING}|{_OUTER_END})\S)*+")
_IN_TEXT = re.compile(rf"(?:(?![&,]{_NEXT_NAME}|{_NEXT_SETTING}|,[\"'][\w-]{{1,40}}+[\"']:|{_OUTER_END})\S)*+")
_WITH_SPACES = re.compile(rf"(?:(?! {_NEXT_NAME}|[:,] )[^;\"'\r\n]){{1,128}}+(?={_NEXT_SETTING}|;(?!\s*\w))")
_QUOTED_LAST = re.compile(r"""(?:(?![:,] | ["'])[^;"'\r\n]){1,64}+(?=["'](?!\w))""")
_LINE = re.compile(rf"(?:(?!, [\w-]{{1,40}}+[:=]|{_OUTER_END})[^\r\n])*+")
_BRACED = re.compile(r"\{(?:[^}]|\}\}){1,512}+\}")


def quoted(text: str, start: int, most: int | None = None) -> Span | None:
    """Finds the inside of the string that opens at `start`, if one does, or its first `most` characters."""
    if not (opening := _OPENING.match(text, start)):
        return None
    inside = _STRINGS[opening[1]].match(text, opening.end(), opening.end() + (most or len(text)))
    return Span(*inside.span()) if inside else None


def unquoted(text: str, start: int, before_name: str = "") -> Span:
    """Finds a bare value. The text before its name shows whether it is in an address or a connection string."""
    if before_name.endswith(("?", "&", "&amp;")):
        return _trimmed(text, start, _end(_IN_QUERY, text, start))
    is_setting = before_name.rstrip(" ").endswith(";")
    patterns = [_IN_SETTINGS, _QUOTED_LAST] if is_setting else [_IN_TEXT]
    span = _trimmed(text, start, max(_end(pattern, text, start) for pattern in (*patterns, _WITH_SPACES)))
    return Span(start, max(span.end, _end(_BRACED, text, start)))


def rest_of_line(text: str, start: int) -> Span:
    return Span(start, _end(_LINE, text, start))


def _end(pattern: re.Pattern[str], text: str, start: int) -> int:
    found = pattern.match(text, start)
    return found.end() if found else start


def _trimmed(text: str, start: int, end: int) -> Span:
    """Leaves out the punctuation of the sentence around the value."""
    closing = re.search(r"[)\]}]?[,;.:]?$", text[max(start + 1, end - 2) : end])
    return Span(start, end - len(closing[0]) if closing else end)
