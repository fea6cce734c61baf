"""Rewriting many texts of which few will change, without a step of Python for each."""

from collections.abc import Callable, Sequence

_TEXTS_A_LOOK = 100


def rewritten_where(
    texts: Sequence[str], may_change: Callable[[str], bool], rewrite: Callable[[str], str]
) -> list[str]:
    """Returns `rewrite` of each text.

    `may_change` is asked about several texts at once, joined by zero bytes. Where it says no, they stay as they are.
    """
    rewritten = list(texts)
    for start in range(0, len(rewritten), _TEXTS_A_LOOK):
        some = rewritten[start : start + _TEXTS_A_LOOK]
        if may_change("\0".join(some)):
            rewritten[start : start + _TEXTS_A_LOOK] = map(rewrite, some)
    return rewritten
