"""The links that parts carry: to some rows of a tab, to a file under Sources, or to a platform."""

from collections.abc import Sequence
from functools import cache, lru_cache
from urllib.parse import quote

from generator.masking import mask


def filtered(tab: str, **wanted: str | Sequence[str]) -> str:
    """Returns a link to the rows of a tab's table that have exactly these values, by the keys of their columns.

    Several values for one column mean any of them. A value is written as the cell shows it, or as 2026-11-03.
    """
    pairs = [
        f"{key}={_quoted(mask(value))}"
        for key, values in wanted.items()
        for value in ([values] if isinstance(values, str) else values)
    ]
    return f"{tab}#{'&'.join(pairs)}"


@lru_cache(maxsize=4096)
def _quoted(value: str) -> str:
    return quote(value, safe="")


@cache
def source_link(file: str) -> str:
    # Its slashes stay, since masking must undo every escape in the thousands of such links.
    return f"/sources.html#file={quote(mask(file))}"


def from_pattern(pattern: str, **values: str) -> str:
    """Makes an address from a pattern in site.toml, such as https://example.com/runs/{id}."""
    for name, value in values.items() if pattern else ():
        pattern = pattern.replace(f"{{{name}}}", _quoted(mask(value)))
    return pattern
