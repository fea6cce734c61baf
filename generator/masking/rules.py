"""What a rule of masking is."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

MASK = "[masked]"


class Span(NamedTuple):
    start: int
    end: int
    is_tagged: bool = False
    """True for what names somebody, and so must stay apart from others of its kind."""


class Rule(NamedTuple):
    hint: str
    """A pattern for RE2, with no anchor, that matches in lower case every text in which `find` finds something."""
    find: Callable[[str], Iterator[Span]]


def matching(hint: str, pattern: str, accept: Callable[[str], bool] = bool, *, is_tagged: bool = False) -> Rule:
    """Makes a rule that hides the group `secret` of each match, or else all of it, if `accept` agrees."""

    def find(text: str) -> Iterator[Span]:
        # Compiled when it is first needed: most builds never meet most rules, and start-up is half of a small one.
        for found in re.finditer(pattern, text):
            group = "secret" if "secret" in found.re.groupindex else 0
            if found[group] and accept(found[group]):
                yield Span(*found.span(group), is_tagged)

    return Rule(hint, find)
