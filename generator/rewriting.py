"""Rewriting many texts of which few will change, without a step of Python for each."""

from collections.abc import Callable, Sequence

_PARTS = 12


def rewritten_where(
    texts: Sequence[str], may_change: Callable[[str], bool], rewrite: Callable[[str], str], at_once: int = _PARTS**2
) -> list[str]:
    """Returns `rewrite` of each text.

    `may_change` is asked about many texts at once, joined by zero bytes. Where it says no, they stay as they are.
    """
    if at_once == 1:
        return list(map(rewrite, texts))
    rewritten = list(texts)
    for start in range(0, len(rewritten), at_once):
        some = rewritten[start : start + at_once]
        if may_change("\0".join(some)):
            rewritten[start : start + at_once] = rewritten_where(some, may_change, rewrite, at_once // _PARTS)
    return rewritten
