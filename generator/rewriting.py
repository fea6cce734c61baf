"""Rewriting many texts of which few will change, without a step of Python for each."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

JOINER = "\0"
_PARTS = 12


class Rewriting(NamedTuple):
    rewrite: Callable[[str], str]
    may_change: Callable[[str], bool]
    """Is asked about many texts at once, with `JOINER` between them. Where it says no, they stay as they are."""

    def of_each(self, texts: Sequence[str], at_once: int = _PARTS**2) -> list[str]:
        if at_once == 1:
            return list(map(self.rewrite, texts))
        rewritten = list(texts)
        for start in range(0, len(rewritten), at_once):
            some = rewritten[start : start + at_once]
            if self.may_change(JOINER.join(some)):
                rewritten[start : start + at_once] = self.of_each(some, at_once // _PARTS)
        return rewritten

    def then(self, other: "Rewriting") -> "Rewriting":
        return Rewriting(
            lambda text: other.rewrite(self.rewrite(text)),
            lambda texts: self.may_change(texts) or other.may_change(texts),
        )
