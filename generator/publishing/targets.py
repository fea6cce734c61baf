"""Opening the target that the user named."""

import re
from datetime import date
from pathlib import Path

from generator.errors import UsageError
from generator.publishing.folder import FolderStorage
from generator.publishing.storage import Storage

_FORMS = "Give a folder, sftp://user@host/folder or s3://bucket/folder."


def open_storage(target: str, source: Path, today: date, ssh_config: Path | None) -> Storage:
    scheme = target.partition("://")[0].lower() if "://" in target else None
    try:
        if scheme == "sftp":
            from generator.publishing.sftp import SftpStorage

            return SftpStorage(target, today, ssh_config)
        if scheme == "s3":
            from generator.publishing.s3 import S3Storage

            return S3Storage(target, today)
    except ModuleNotFoundError as error:
        raise UsageError(
            f"Publishing to {scheme}:// needs {error.name}. In Tallybook's checkout, run: pip install '.[{scheme}]'"
        ) from None
    if scheme:
        raise UsageError(f"Tallybook cannot publish to {scheme}://. {_FORMS}")
    # An unset variable gives an empty target, and host:folder is how scp spells one. Neither means a local folder.
    if not target or re.match(r"[^/\\:]{2,}:", target):
        raise UsageError(f"{target!r} is not a target. {_FORMS}")
    root, source = Path(target).resolve(), source.resolve()
    if root.is_relative_to(source) or source.is_relative_to(root):
        raise UsageError(f"One of {source} and {root} is inside the other. Publish to a separate folder.")
    return FolderStorage(root, today)
