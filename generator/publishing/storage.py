"""The few things that publishing asks of a place. Everything else is the same code for all of them."""

import secrets
from abc import ABC, abstractmethod
from datetime import date

PARTIALS = ".tallybook-uploads"


class Storage(ABC):
    """Paths are relative to the target, with forward slashes. Any failure raises OSError or TallybookError."""

    threads = 4

    def __init__(self, address: str, today: date) -> None:
        self.address = address.rstrip("/")
        self.today = today

    @abstractmethod
    def listing(self, folder: str) -> dict[str, int | None]:
        """Returns what is directly in a folder, if it is there: each file with its size, and each folder with None."""

    @abstractmethod
    def read(self, path: str) -> bytes | None:
        """Returns a file's bytes, or None if there is no such file."""

    @abstractmethod
    def write(self, path: str, data: bytes) -> None:
        """Writes a file, which appears whole or not at all, and may replace another."""

    @abstractmethod
    def duplicate(self, original: str, path: str) -> bool:
        """Has the host link or copy one of its files to a new path, whole or not at all. False if it cannot."""

    @abstractmethod
    def delete(self, path: str) -> None:
        """Does nothing if there is no such file."""

    @abstractmethod
    def delete_if_empty(self, folder: str) -> None: ...

    @abstractmethod
    def close(self) -> None: ...

    def sizes(self, folder: str) -> dict[str, int]:
        """Returns the size of every file below a folder, by its path inside it."""
        sizes: dict[str, int] = {}
        for name, size in self.listing(folder).items():
            if size is None:
                sizes |= {f"{name}/{path}": size for path, size in self.sizes(f"{folder}/{name}").items()}
            else:
                sizes[name] = size
        return sizes

    def holds(self, path: str, data: bytes) -> bool:
        """Says whether the file is there, with exactly these bytes."""
        return self.read(path) == data

    def partial_path(self) -> str:
        """Returns where to write a file before it is renamed into place.

        The date tells a later run that it is abandoned.
        """
        return f"{PARTIALS}/{self.today}-{secrets.token_hex(8)}.partial"
