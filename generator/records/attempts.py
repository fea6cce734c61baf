"""Choosing among several rows for one thing, whatever order they are in."""

from collections.abc import Callable, Sequence
from typing import TypeVar

Row = TypeVar("Row")


def latest(rows: Sequence[Row], *orders: Callable[[Row], int | None]) -> Sequence[Row]:
    """Returns the rows that no other row is known to follow.

    Each order decides only what those before it left open. A row that has no value for an order is not ruled out by it.
    """
    for order in orders:
        last = max((value for row in rows if (value := order(row)) is not None), default=None)
        rows = [row for row in rows if order(row) in (None, last)]
    return rows
