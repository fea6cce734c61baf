"""What a kind of table is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class TableKind:
    """The columns and statuses of a table of deliveries, corrections or runs."""

    noun: str
    """What its rows are, in the plural."""
    required: tuple[str, ...]
    optional: tuple[str, ...]
    dates: tuple[str, ...]
    statuses: Sequence[str]
    """Its own statuses, as they are shown."""
    meanings: Mapping[str, str]
    """The status that each meaning of `words.COMMON_STATUSES` has here. One that is left out needs a mapping."""
    other_names: Mapping[str, str] = field(default_factory=dict)
    """What other people call each column, between spaces, the likeliest first. Only advice uses them."""
    hints: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Columns that only help to read others, each with the headers that it may have."""
