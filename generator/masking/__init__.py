"""Hiding credentials, card numbers and e-mail addresses in text from the input.

Each rule looks at the text as it is, and again as each layer of escapes is undone. All that any rule finds is hidden.
"""

import hashlib
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from operator import attrgetter

import re2

from generator.masking import commands, escapes, named, shapes
from generator.masking.rules import MASK, Rule, Span, matching
from generator.rewriting import Rewriting

__all__ = ["MASK", "MASKING", "mask", "mask_each", "mask_lines", "may_hold_secret", "use_patterns", "without_tags"]

_TAG_DIGITS = 10
_MASKED = re.compile(rf"{re.escape(MASK)}(?:#[0-9a-f]{{{_TAG_DIGITS}}})?")

RULES = (*named.RULES, *commands.RULES, *shapes.RULES)

_site_rules: list[Rule] = []


def use_patterns(secrets: Sequence[str], identifiers: Sequence[str]) -> None:
    """Makes `mask` hide a site's own patterns too, in place of any that were set before."""
    _site_rules[:] = [matching("", pattern) for pattern in secrets]
    _site_rules.extend(matching("", pattern, is_tagged=True) for pattern in identifiers)
    mask.cache_clear()


@lru_cache(maxsize=1 << 15)
def mask(text: str) -> str:
    """Replaces each secret with `MASK`. An e-mail address also gets a tag, so that two of them stay apart."""
    return _hide(text, _merged(_spans(text))) if may_hold_secret(text) else text


def mask_each(texts: Sequence[str]) -> list[str]:
    """Masks many texts, each on its own. It is quick where few of them need it."""
    return MASKING.of_each(texts)


def mask_lines(lines: Sequence[str]) -> Sequence[str]:
    """Masks a log's messages as one text, since a secret may run over several, or lie in the one after its name."""
    whole = "\n".join(lines)
    if not may_hold_secret(whole):
        return lines
    spans, masked, start = _merged(_spans(whole)), [], 0
    for line in lines:
        end = start + len(line)
        near = spans[
            bisect_right(spans, start, key=attrgetter("end")) : bisect_left(spans, end, key=attrgetter("start"))
        ]
        masked.append(_hide(line, [Span(max(a, start) - start, min(b, end) - start, tag) for a, b, tag in near]))
        start = end + 1
    return masked


def without_tags(masked: str) -> str:
    """Drops the tags from masked text, so that messages which differ only in an address fall together."""
    return _MASKED.sub(MASK, masked)


def _hide(text: str, spans: Iterable[Span]) -> str:
    pieces, done = [], 0
    for start, end, is_tagged in spans:
        hidden = text[start:end]
        if hidden and not _MASKED.fullmatch(hidden):
            pieces += [text[done:start], f"{MASK}#{_tag(hidden)}" if is_tagged else MASK]
            done = end
    return "".join([*pieces, text[done:]])


def may_hold_secret(text: str) -> bool:
    """Says no, and quickly, for most texts of which no part would be masked."""
    return bool(_site_rules or _hints_in(text.encode(errors="replace")))


MASKING = Rewriting(mask, may_hold_secret)


def _compiled_hints() -> re2.Set:
    """Compiles the hints of `RULES`, and then that of escapes, so that one pass tells which of them match."""
    hints = re2.Set.SearchSet()
    for pattern in (*(rule.hint for rule in RULES), escapes.HINT):
        hints.Add(f"(?i){pattern}")
    hints.Compile()
    return hints


_hints_in = _compiled_hints().Match


def _spans(text: str) -> Iterator[Span]:
    # What is masked already is a span too, so that a pattern which matches a part of it changes nothing.
    yield from (Span(*found.span(), is_tagged=True) for found in _MASKED.finditer(text))
    for layer in escapes.layers(text):
        hinted = _hints_in(layer.text.lower().encode(errors="replace")) or ()
        for rule in [RULES[number] for number in hinted if number < len(RULES)] + _site_rules:
            for start, end, is_tagged in rule.find(layer.text):
                yield Span(layer.place(start), layer.place(end), is_tagged)


def _merged(spans: Iterable[Span]) -> list[Span]:
    """Joins spans that overlap. One that holds a secret gets no tag, since a tag would let a reader test guesses."""
    merged: list[Span] = []
    for span in sorted(spans):
        if merged and span.start < (last := merged[-1]).end:
            merged[-1] = Span(last.start, max(last.end, span.end), last.is_tagged and span.is_tagged)
        elif span.start < span.end:
            merged.append(span)
    return merged


def _tag(hidden: str) -> str:
    return hashlib.sha256(hidden.encode(errors="replace")).hexdigest()[:_TAG_DIGITS]
