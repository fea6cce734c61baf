"""Adding a period to an archive. A seal is written aside, and joins the archive in one rename."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import msgspec

from generator import __version__, periods
from generator.errors import TallybookError, UsageError
from generator.masking import mask
from generator.outputs.site import write_site
from generator.outputs.staging import Notify, is_site, workspace
from generator.rendering.theme import theme_of
from generator.request import Request, SealMark
from generator.sealing import bag, index
from generator.sealing.archive import WORK_FOLDER, newest_revisions, read_seals, seal_folders
from generator.sealing.bag import Changes, Link, Record, Seal, SealedPeriod
from generator.sealing.changes import Difference, changes_since, one_line
from generator.sealing.figures import compare_figures
from generator.sealing.inputs import input_links, input_page, make_content, rename_awkward
from generator.sealing.integrity import compare_files, digest_folder
from generator.sealing.reading import Reading, plain, request_for
from generator.service.content import require_outside_inputs

_WHOLE_PERIODS = {"this-month": "%Y-%m", "this-week": "%G-W%V"}
"""Periods that run only to the as-of day, and the name of the whole of each."""


@dataclass(frozen=True)
class Sealing:
    seal: Seal
    is_new: bool
    newest_digest: str
    changed_records: list[str]


def read_period(request: Request, today: date, *, allow_open: bool, allow_unreadable: bool) -> Reading:
    period = request.periods[0]
    if period.name in _WHOLE_PERIODS:
        period = periods.named(period.first.strftime(_WHOLE_PERIODS[period.name]), request.as_of)
    # An as-of day in the future does not end a period, unless it is a sample's, whose whole calendar is made up.
    today = min(request.as_of, max(today, request.settings.as_of or today))
    has_ended = period.last < today
    if today < period.first:
        raise UsageError(f"The period starts on {period.first}, and today is {today}. Choose an earlier one.")
    if not has_ended and not allow_open:
        raise UsageError(
            f"The period runs to the end of {period.last}, and today is {today}. "
            "Seal it when it is over, or give --allow-open."
        )
    theme_of(request)  # A theme that a seal cannot hold is refused before an archive is made.
    as_of = min(period.last, today)
    reading = Reading(request_for(request.content, period.first, period.last, as_of, has_ended=has_ended))
    if reading.unreadable and not allow_unreadable:
        files = "".join(f"\n  {each.file}: {each.reason}" for each in reading.unreadable)
        raise TallybookError(
            f"Nothing was sealed, because some input cannot be read:{files}\n"
            "Mend each file or list it under `ignore` in site.toml, or give --allow-unreadable."
        )
    return reading


def seal_period(reading: Reading, archive: Path, key: Path | None, reason: str, notify: Notify) -> Sealing:
    _require_archive(archive, reading)
    archive.parent.mkdir(parents=True, exist_ok=True)
    with _owner_only(), workspace(archive / WORK_FOLDER, notify) as work:
        seals = read_seals(archive)
        entries = [index.seal_entry(seal) for seal in seals]
        earlier = newest_revisions(seals).get(reading.period.name)
        difference = _reasons_to_revise(earlier, reading, key, work) if earlier else Difference(Changes(), [], True)
        if earlier and not difference.matters:
            _require_whole(seal := earlier)
        else:
            draft = work / "seal"
            record = _write_draft(draft, reading, difference.changes, seals, reason, is_signed=key is not None)
            bag.close_bag(draft, record, difference.records, key)
            seals.append(seal := Seal(archive / record.name))
            entries.append(index.seal_entry(Seal(draft)))
        # Written first, so that a full disk stops the run before the archive has changed.
        pages = index.index_files(entries, "archive")
        drafts = {archive / name: work / Path(name).name for name in pages}
        for data, page in zip(pages.values(), drafts.values(), strict=True):
            page.write_bytes(data)
            bag.flush(page)
        (archive / index.CATALOGUE).mkdir(exist_ok=True)
        if seal is not earlier:
            draft.rename(seal.folder)
        for final, page in drafts.items():
            if index.read_page(final) != page.read_bytes():
                page.replace(final)
        return Sealing(seal, seal is not earlier, seals[-1].digest, difference.records)


def _require_archive(archive: Path, reading: Reading) -> None:
    require_outside_inputs(archive, reading.request, "--archive")
    if any(bag.is_seal(folder) or is_site(folder) for folder in (archive, *archive.resolve().parents)):
        raise UsageError(f"{archive} is a seal or a site, or is inside one. Choose another --archive.")
    if not archive.exists():
        return
    if archive.is_dir():
        page = archive / index.INDEX_PAGE
        kind = index.kind_of(index.read_page(page))
        if kind == "published" or any(Seal(folder).is_withheld for folder in seal_folders(archive)):
            raise UsageError(
                f"{archive} is a published folder, where raw inputs must not go. Choose another --archive."
            )
        is_empty = all(path.name[0] == "." or path.name == "lost+found" for path in archive.iterdir())
        if kind or (not page.exists() and (is_empty or seal_folders(archive) or (archive / WORK_FOLDER).exists())):
            return
    raise UsageError(f"{archive} holds files that Tallybook did not write. Choose an empty or new --archive.")


@contextmanager
def _owner_only() -> Iterator[None]:
    """Keeps what the block writes from other users, since a seal's inputs are not masked, even in the draft."""
    usual = os.umask(0o077)
    try:
        yield
    finally:
        os.umask(usual)


def _require_whole(seal: Seal) -> None:
    """Refuses a seal that is damaged, since its period does not count as sealed."""
    for change in compare_files(seal.tags | seal.payload, digest_folder(seal.folder)):
        if change.change != "added":
            raise bag.DamagedError(seal.folder, change)


def _reasons_to_revise(earlier: Seal, reading: Reading, key: Path | None, work: Path) -> Difference:
    record, remarks = earlier.record, []
    if record.as_of > reading.request.as_of or (record.ended and not reading.has_ended):
        raise UsageError(f"{earlier.folder} covers more of the period than this as-of day would. Leave out --as-of.")
    if (record.ended, record.as_of) != (reading.has_ended, reading.request.as_of):
        remarks.append(f"Revision {record.revision} was sealed before the period had ended, as of {record.as_of}.")
    if key and not record.signed:
        remarks.append(f"Revision {record.revision} was not signed.")
    changes, records, matters = changes_since(earlier, reading, work)
    if changes.figures and not matters:
        remarks.append(
            f"Revision {record.revision} was made by Tallybook {record.version}, whose rules gave other figures."
        )
    return Difference(msgspec.structs.replace(changes, remarks=remarks), records, matters or bool(remarks))


def _write_draft(
    draft: Path, reading: Reading, changes: Changes, seals: list[Seal], reason: str, *, is_signed: bool
) -> Record:
    """Writes the payload, and returns the record that describes it."""
    period = reading.period
    earlier = newest_revisions(seals).get(period.name)
    revision = earlier.record.revision + 1 if earlier else 1
    mark = SealMark(f"{period.name}-r{revision}", _title(period), revision, reading.has_ended)
    draft.mkdir(0o700)  # A default access list on the archive would override the umask.
    make_content(draft / bag.INPUTS, reading.files, reading.folders)
    (draft / bag.SITE).mkdir()
    # Built from the copy, which proves that the seal holds all that its figures depend on.
    request = replace(reading.request_on(draft / bag.INPUTS), seal=mark)
    summary = plain(write_site(request, draft / bag.SITE).summary(period))
    if differences := compare_figures(reading.summary, summary, with_new=True):
        raise TallybookError(
            f"Nothing was sealed, because the content changed while it was being copied ({differences[0]}). "
            "Seal again when nothing is writing to it."
        )
    (draft / bag.INPUT_PAGE).write_bytes(input_page(reading.files, request))
    (draft / bag.INPUT_LINKS).write_bytes(input_links(reading.files))
    return Record(
        version=__version__,
        title=request.settings.title,
        period=SealedPeriod(period.name, _title(period), period.first, period.last),
        revision=revision,
        number=seals[-1].record.number + 1 if seals else 1,
        previous=Link(seals[-1].record.name, seals[-1].digest) if seals else None,
        as_of=request.as_of,
        ended=reading.has_ended,
        unreadable=reading.unreadable,
        signed=is_signed,
        input_folders=reading.folders,
        renamed_inputs=rename_awkward(draft / bag.INPUTS, reading.files),
        changes=changes,
        reason=one_line(mask(reason)),
    )


def _title(period: periods.Period) -> str:
    return f"{period.first} to {period.last}" if "-to-" in period.name else period.title
