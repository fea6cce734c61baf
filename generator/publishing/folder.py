"""A local folder or a mounted share."""

import os
from contextlib import suppress
from datetime import date
from pathlib import Path

from generator.files import replacing_file
from generator.publishing.storage import Storage


class FolderStorage(Storage):
    def __init__(self, root: Path, today: date) -> None:
        self.root = root.resolve()
        super().__init__(self.root.as_uri(), today)

    def listing(self, folder: str) -> dict[str, int | None]:
        found: dict[str, int | None] = {}
        with suppress(FileNotFoundError):
            for entry in list(os.scandir(self.root / folder)):
                with suppress(FileNotFoundError):  # Another run may be renaming or pruning it.
                    is_folder = entry.is_dir(follow_symlinks=False)
                    found[entry.name] = None if is_folder else entry.stat(follow_symlinks=False).st_size
        return found

    def read(self, path: str) -> bytes | None:
        with suppress(FileNotFoundError):
            return (self.root / path).read_bytes()
        return None

    def write(self, path: str, data: bytes) -> None:
        final = self.root / path
        try:
            with replacing_file(final, partial=self.root / self.partial_path()) as stream:
                stream.write(data)
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(final)) from None

    def duplicate(self, original: str, path: str) -> bool:
        with suppress(OSError):
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            (self.root / path).hardlink_to(self.root / original)
            return True
        return False

    def delete(self, path: str) -> None:
        (self.root / path).unlink(missing_ok=True)

    def delete_if_empty(self, folder: str) -> None:
        with suppress(OSError):
            (self.root / folder).rmdir()

    def close(self) -> None:
        """Does nothing, since nothing stays open."""
