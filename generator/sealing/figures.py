"""Comparing the figures of two summaries. Sentences are left out, because a later release may reword them."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import msgspec

Summary = Mapping[str, Any]
Figure = bool | int | float | None

# Findings and headlines are drawn from the other figures, by rules that each release may extend.
_NOT_FIGURES = {"format", "findings", "headlines"}
_IDENTIFYING_KEYS = ("file", "key", "system", "id")


class FigureChange(msgspec.Struct, frozen=True):
    figure: str
    before: Figure
    after: Figure

    def __str__(self) -> str:
        return f"{self.figure}: {show(self.before)} -> {show(self.after)}"


def show(figure: Figure) -> str:
    if isinstance(figure, bool):
        return "yes" if figure else "no"
    return "none" if figure is None else f"{figure:,}"


def compare_figures(before: Summary, after: Summary, *, with_new: bool) -> list[FigureChange]:
    """Returns the figures that differ.

    Without `with_new`, a figure that only `after` has is taken for one that a later release added.
    """
    old, new = _figures(before), _figures(after)
    # A report or an environment that began after the period brings nothing but zeros.
    names = old | {name: figure for name, figure in new.items() if figure and with_new}
    changes = [FigureChange(name, old.get(name), new.get(name)) for name in names]
    return [change for change in changes if not _equal(change.before, change.after)]


def compare_conclusions(before: Summary, after: Summary) -> list[FigureChange]:
    """Compares the main figures and the number of findings of each kind, which only one release must agree on."""

    def conclusions(summary: Summary) -> Summary:
        findings = Counter(finding["kind"] for finding in summary["findings"])
        return {"unreadable": (), "main_figures": summary["headlines"], "findings_by_kind": findings}

    return compare_figures(conclusions(before), conclusions(after), with_new=True)


def target_name(target: Mapping[str, Any]) -> str:
    """Returns what the names of a target's figures start with."""
    return f"targets[{_identity(target)}]"


def _equal(one: Figure, other: Figure) -> bool:
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, rel_tol=1e-12)
    return one == other


def _figures(summary: Summary) -> dict[str, Figure]:
    kept = {key: value for key, value in summary.items() if key not in _NOT_FIGURES}
    kept["unreadable"] = len(summary["unreadable"])
    return dict(leaf for key, value in kept.items() for leaf in _leaves(key, value))


def _leaves(path: str, value: Any) -> Iterator[tuple[str, Figure]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _leaves(f"{path}.{key}", inner)
    elif isinstance(value, list):
        for position, inner in enumerate(value):
            yield from _leaves(f"{path}[{_identity(inner) or position}]", inner)
    elif isinstance(value, Figure):
        yield path, value


def _identity(row: Any) -> str:
    """Returns what a row describes. Rows are matched by that, so that a new row does not shift the others."""
    return ", ".join(str(row[key]) for key in _IDENTIFYING_KEYS if row.get(key)) if isinstance(row, dict) else ""
