"""The file in which `notify` and `email` remember what they have sent. One file can serve both."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Generic, Literal, TypeVar

import msgspec

from generator.errors import UsageError
from generator.files import holding_lock, replacing_file
from generator.reading.discovery import Finder
from generator.request import Request

STATE_FORMAT = 1

Entry = TypeVar("Entry")


class _Header(msgspec.Struct):
    generator: Literal["tallybook"]
    format: int


class _Stored(_Header):
    sent: dict[str, msgspec.Raw]
    """By command."""


class StateFile(Generic[Entry]):
    """One command's entries, by the name of their destination or list."""

    def __init__(self, path: Path, command: str, entry_type: type[Entry]) -> None:
        self._path, self._command = path, command
        try:
            self._stored = self._load()
            own = self._stored.sent.get(command, b"{}")
            self.entries: dict[str, Entry] = msgspec.json.decode(own, type=dict[str, entry_type])  # type: ignore[valid-type]
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise UsageError(
                f"{path} is damaged, or is no state file of Tallybook ({error}). Nothing was sent. Restore it from a "
                "backup, or give --state a new file to start afresh."
            ) from None

    def save(self, name: str, entry: Entry) -> None:
        self.entries[name] = entry
        self._stored.sent[self._command] = msgspec.Raw(msgspec.json.encode(self.entries, order="deterministic"))
        with replacing_file(self._path) as stream:
            stream.write(msgspec.json.format(msgspec.json.encode(self._stored), indent=1) + b"\n")

    def _load(self) -> _Stored:
        if not self._path.exists() or not (data := self._path.read_bytes()):
            return _Stored("tallybook", STATE_FORMAT, {})
        if (number := msgspec.json.decode(data, type=_Header).format) > STATE_FORMAT:
            raise UsageError(f"{self._path} is of format {number}, which a later release wrote. Upgrade Tallybook.")
        return msgspec.json.decode(data, type=_Stored)


def checked_place(path: Path, request: Request) -> Path:
    """Returns where the file really is, so that a link to it stays a link and shares its lock."""
    path, content = path.resolve(), request.content.resolve()
    if path.exists() and not path.is_file():
        raise UsageError(f"{path} is not an ordinary file. Give --state a file, such as state.json.")
    finder = Finder(content, request.settings.ignore)
    if path.is_relative_to(content) and not finder.is_out_of_sight(path.relative_to(content).as_posix()):
        raise UsageError(f"{path} is in the content folder, so builds would read it. Keep --state outside it.")
    return path


def locked(path: Path, warn: Callable[[str], None]) -> AbstractContextManager[None]:
    """Waits for any other run that uses this state, since both would send the same."""
    return holding_lock(path.with_name(f".{path.name}.lock"), warn)
