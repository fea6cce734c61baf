"""An archive: a folder of seals, each of which names the one before."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from generator.errors import TallybookError
from generator.sealing.bag import SEAL_NAME, Seal
from generator.sealing.index import INDEX_PAGE, linked_paths, read_page

WORK_FOLDER = ".tallybook"


def seal_folders(archive: Path) -> list[Path]:
    return sorted(path for path in archive.iterdir() if SEAL_NAME.fullmatch(path.name) and path.is_dir())


def read_seals(archive: Path) -> list[Seal]:
    """Returns an archive's seals, the oldest first.

    Refuses an archive that has lost a seal since its index was written.
    """
    seals = sorted(map(Seal, seal_folders(archive)), key=lambda seal: seal.record.number)
    indexed = {path.partition("/")[0] for path in linked_paths(read_page(archive / INDEX_PAGE))}
    if lost := sorted(set(filter(SEAL_NAME.fullmatch, indexed)) - {seal.record.name for seal in seals}):
        raise TallybookError(
            f"{archive} has lost {', '.join(lost)}. Restore it from a backup. "
            f"To go on without it, delete {archive / INDEX_PAGE}."
        )
    return seals


def newest_revisions(seals: Sequence[Seal]) -> dict[str, Seal]:
    """Returns each period's newest seal, by the name of the period."""
    return {seal.record.period.name: seal for seal in sorted(seals, key=lambda seal: seal.record.revision)}


def chain_breaks(seals: Sequence[Seal], present: set[str]) -> Iterator[str]:
    """Yields a line for each break in the chain of seals.

    `present` names every seal folder, also those too damaged to be among `seals`.
    """
    by_name = {seal.folder.name: seal for seal in seals}
    by_number: dict[int, str] = {}
    for name, seal in by_name.items():
        record, previous = seal.record, seal.record.previous
        if record.name != name:
            yield f"renamed: {name} was sealed as {record.name}"
        if (rival := by_number.setdefault(record.number, name)) != name:
            yield f"forked: {rival} and {name} both claim to be seal number {record.number}"
        if previous and previous.name not in present:
            yield f"missing: the seal {previous.name}, which {name} follows"
        elif previous and previous.name in by_name and by_name[previous.name].digest != previous.digest:
            yield f"replaced: {previous.name} is not the seal that {name} follows ({previous.digest})"
        elif not _follows_directly(seal, by_name):
            yield f"unchained: {name} claims to be seal number {record.number}, but does not follow the one before"


def _follows_directly(seal: Seal, by_name: dict[str, Seal]) -> bool:
    """Says whether a seal's number follows that of the seal that it names.

    Without this, a seal could be slipped in before or beside the chain that a digest vouches for.
    """
    record = seal.record
    if not record.previous:
        return record.number == 1
    previous = by_name.get(record.previous.name)
    return not previous or previous.record.number == record.number - 1
