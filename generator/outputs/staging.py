"""Replacing a site in one step, without losing anything that somebody else put in it."""

import ctypes
import itertools
import json
import os
import secrets
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from generator.errors import UsageError
from generator.files import holding_lock
from generator.outputs.checksums import CHECKSUMS_FILE, digest_file, read_checksums

SITE_FILE = "site.json"

Notify = Callable[[str], None]


@contextmanager
def replacing_site(out: Path, notify: Notify = lambda message: None) -> Iterator[Path]:
    """Yields an empty folder, which takes the place of `out` if the block ends well.

    `notify` is told when this waits for another run, and when it keeps a file under another name.
    """
    out = out.resolve()
    _require_movable(out)
    work = out.with_name(f".{out.name}.tallybook")
    if not work.exists():
        _require_replaceable(out)  # Before anything is made, so that a refusal leaves no trace.
    with workspace(work, notify) as draft:
        # `spare` is the new site before an exchange and the old one after it. Retiring suits both, so a run that
        # follows a killed one need not know which it has found.
        spare, aside = work / "spare", work / "aside"
        if aside.exists() and not out.exists():
            aside.rename(out)
        for leftover in (aside, spare):
            _retire(leftover, out, notify)
        _require_replaceable(out)
        _copy_access(out, draft)

        yield draft

        _require_replaceable(out)
        draft.rename(spare)
        try:
            _swap(spare, out, aside)
        finally:
            for leftover in (aside, spare):
                _retire(leftover, out, notify)


@contextmanager
def workspace(work: Path, notify: Notify) -> Iterator[Path]:
    """Takes the lock in `work`, and yields an empty draft folder there, which is deleted unless it is moved."""
    with holding_lock(work / "lock", notify):
        try:
            _delete_drafts(work)
            (work / ".gitignore").write_text("*\n")
            # A new name each time: a worker that outlived a killed run may still write to the old one.
            draft = work / f"draft-{secrets.token_hex(4)}"
            draft.mkdir()
            yield draft
        finally:
            _delete_drafts(work)


def is_site(folder: Path) -> bool:
    try:
        written_by = json.loads((folder / SITE_FILE).read_bytes())["generator"]
    except (OSError, ValueError, KeyError, TypeError):
        return False
    return written_by == "tallybook" and (folder / CHECKSUMS_FILE).is_file()


def _delete_drafts(work: Path) -> None:
    for draft in work.glob("draft-*"):
        shutil.rmtree(draft, ignore_errors=True)


def _require_movable(out: Path) -> None:
    # os.path.ismount would take any folder for one on a drive that gives all folders one inode.
    is_mount = out.exists() and (out == out.parent or out.stat().st_dev != out.parent.stat().st_dev)
    if out == Path.cwd() or is_mount:
        raise UsageError(
            f"{out} is the current folder or a mount point, so it cannot be swapped for the new site. "
            f"Choose a folder inside it, such as --out {out / 'site'}."
        )
    if any((folder / "bagit.txt").exists() for folder in out.parents):
        raise UsageError(f"{out} is inside a seal, and a seal is never changed. Choose another --out.")


def _require_replaceable(out: Path) -> None:
    if not out.exists() or (out.is_dir() and not any(out.iterdir())):
        return
    if not is_site(out):
        raise UsageError(f"{out} exists, and is not a Tallybook site. Move it away, or choose another --out.")
    try:
        read_checksums(out)
    except ValueError as error:
        raise UsageError(
            f"{out / CHECKSUMS_FILE}: {error}, so Tallybook cannot tell which files are its own. "
            "Move the folder away, or choose another --out."
        ) from None


def _copy_access(out: Path, draft: Path) -> None:
    """Gives the draft the group and mode of `out`, so that a folder that was private or the web server's stays so."""
    with suppress(OSError, AttributeError):  # Windows has no chown.
        os.chown(draft, -1, out.stat().st_gid)
    with suppress(OSError):
        shutil.copymode(out, draft)


def _swap(new: Path, out: Path, aside: Path) -> None:
    if not out.exists():
        new.rename(out)
        return
    # Linked ahead, so that the site is never served without the likes of .htaccess, even for an instant.
    ours = _listed(out)
    for entry in out.iterdir():
        if entry.name not in ours and entry.is_file() and not entry.is_symlink():
            with suppress(OSError):
                (new / entry.name).hardlink_to(entry)
    if _exchange(new, out):
        return
    out.rename(aside)
    try:
        new.rename(out)
    except BaseException:
        if not out.exists():
            aside.rename(out)
        raise


def _exchange(one: Path, other: Path) -> bool:
    """Swaps two folders atomically. False if the system or the file system cannot."""
    current_folder, swap = -100, 2  # AT_FDCWD; RENAME_EXCHANGE on Linux and RENAME_SWAP on macOS.
    with suppress(AttributeError):
        if sys.platform == "linux":
            return not ctypes.CDLL(None).renameat2(current_folder, bytes(one), current_folder, bytes(other), swap)
        if sys.platform == "darwin":
            return not ctypes.CDLL(None).renamex_np(bytes(one), bytes(other), swap)
    return False


def _listed(site: Path) -> dict[str, str]:
    return read_checksums(site) if (site / CHECKSUMS_FILE).exists() else {}


def _retire(old: Path, out: Path, notify: Notify) -> None:
    """Deletes the files of `old` that are as Tallybook wrote them, and moves the rest to `out`. It can be resumed.

    Every file is read, since copying a site can leave an edited page with any time stamp.
    """
    if not old.exists():
        return
    listed = _listed(old)
    our_folders = {folder.as_posix() for path in listed for folder in Path(path).parents}

    def clear(prefix: str) -> None:
        ours, folders = [], []
        for entry in list(os.scandir(old / prefix)):
            path = prefix + entry.name
            if entry.is_dir(follow_symlinks=False) and (path in our_folders or (out / path).is_dir()):
                folders.append(path)
            elif path in listed and entry.is_file(follow_symlinks=False) and digest_file(old / path) == listed[path]:
                ours.append(path)
            elif path != CHECKSUMS_FILE:
                _carry_over(old / path, out, path, notify, is_edited=path in listed)
        for path in ours:
            (old / path).unlink()
        for path in folders:
            clear(f"{path}/")
            (old / path).rmdir()

    clear("")
    (old / CHECKSUMS_FILE).unlink(missing_ok=True)
    old.rmdir()


def _is_duplicate(one: Path, other: Path) -> bool:
    """Compares the bytes of two files, since some drives give every file one inode."""
    are_files = all(path.is_file() and not path.is_symlink() for path in (one, other))
    return are_files and digest_file(one) == digest_file(other)


def _carry_over(source: Path, out: Path, path: str, notify: Notify, *, is_edited: bool) -> None:
    target = out / path
    if _is_duplicate(source, target):
        source.unlink()
        return
    if any(folder.is_file() for folder in target.parents):
        target = out / target.name
    if is_edited or os.path.lexists(target):
        names = (target.with_name(f"{target.stem}.kept-{number}{target.suffix}") for number in itertools.count(1))
        target = next(name for name in names if not os.path.lexists(name))
        cause = "was edited after it was built" if is_edited else "is not Tallybook's, but the site needs its name"
        notify(f"Note: {out / path} {cause}. It is kept as {target.name}.")
    target.parent.mkdir(parents=True, exist_ok=True)
    source.rename(target)
