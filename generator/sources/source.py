"""What a source is. A new one is a folder here, and a line in the list in `__init__.py`."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from generator.reading.scan import Scan
from generator.settings import Settings

if TYPE_CHECKING:
    from generator.pulling.remotes import Pullable


@dataclass(frozen=True)
class Format:
    """One kind of file that a source writes."""

    folder: str
    """Where in the content folder such files lie."""
    read: Callable[[Scan], Iterable[Any]]
    """Yields a file's records. It may run in any process, so it must change nothing but the scan."""
    recognises: Callable[[Scan], bool] = lambda scan: True
    """Says by a file's content whether it is of this kind. The first format of the folder that says so reads it."""
    owner_in_name: Callable[[str], str | None] = lambda name: None
    """Returns the feed or group that a file's name gives, to place a file that cannot be read."""


@dataclass(frozen=True)
class Source:
    """A tool whose files Tallybook reads."""

    formats: Sequence[Format]
    remotes: Callable[[Settings], Sequence["Pullable"]] = lambda settings: ()
    """Returns the servers that site.toml names for `pull`. It imports its work when called, to keep builds quick."""
