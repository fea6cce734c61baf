"""What has changed in the content since a period was sealed, and whether it touches that period."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import msgspec

from generator import __version__
from generator.masking import mask
from generator.outputs.checksums import Digests, digest_of, read_checksums
from generator.outputs.site import write_site
from generator.records.notes import NOTES_FOLDER
from generator.request import Request
from generator.sealing.bag import FORMAT, Changes, Seal
from generator.sealing.figures import compare_figures
from generator.sealing.inputs import digest_inputs, make_content, sealed_inputs, stored_name
from generator.sealing.integrity import compare_files
from generator.sealing.old_rules import comparable_summary
from generator.sealing.reading import Reading, record_states
from generator.service.carried import CARRIED_FILE
from generator.service.used_files import SOURCES

_DAYS_COVERED = re.compile(rb"The content covers [^.<]*\.")


class Difference(NamedTuple):
    changes: Changes
    records: list[str]
    """A line for each record of the period that differs."""
    matters: bool
    """Whether the content has changed for the period. Figures may also differ by a later release's rules alone."""


def changes_since(seal: Seal, live: Reading, scratch: Path) -> Difference:
    """Finds every difference between a seal and the live content.

    Some files go on changing after a period: one long table, the settings, lists of names. That alone is no change
    to the period, so those files are judged by their effect.
    """
    files = compare_files(seal.inputs, digest_inputs(live.files))
    is_same_release = (seal.record.format, seal.record.version) == (FORMAT, __version__)
    figures = compare_figures(
        comparable_summary(seal, live.summary), live.summary, with_new=bool(files) and is_same_release
    )
    borrowed = _names_and_looks(live) | _history_not_sealed(seal, live)
    changed = {change.file for change in files} - set(map(stored_name, borrowed))
    if seal.is_withheld or not (changed or (figures and not is_same_release)):
        return Difference(Changes(figures, files), [], bool(figures or changed))

    # Both are read by this release and with today's names, so that only the records can make them differ.
    make_content(scratch / "sealed", sealed_inputs(seal) | {name: live.files[name] for name in borrowed}, live.folders)
    sealed = live.request_on(scratch / "sealed")
    records = _changed_records(record_states(sealed), record_states(live.request))
    days = live.period.days
    within = {stored_name(source.file) for source in live.found.sources if source.first in days and source.last in days}
    matters = bool(records or changed & within or (figures and is_same_release))
    if changed and not matters:
        make_content(scratch / "live", live.files, live.folders)
        matters = _pages(sealed) != _pages(live.request_on(scratch / "live"))
    return Difference(Changes(figures, files, records=len(records)), records, matters)


def one_line(text: str) -> str:
    """Makes text safe for a list with a line for each entry, and for a terminal."""
    return " ".join("".join(each if each.isprintable() else " " for each in text).split())


def _changed_records(before: Mapping[str, str], after: Mapping[str, str]) -> list[str]:
    def line(name: str) -> str:
        if name not in before:
            return f"added: {mask(name)}: {mask(after[name])}"
        if name not in after:
            return f"removed: {mask(name)}: was {mask(before[name])}"
        return f"changed: {mask(name)}: {mask(before[name])} -> {mask(after[name])}"

    return [one_line(line(name)) for name in sorted({name for name, _ in before.items() ^ after.items()})]


def _names_and_looks(live: Reading) -> set[str]:
    """Returns the theme's files, and those with no dated record in them, which are lists of names and groups."""
    theme = live.theme_folder
    undated = {source.file for source in live.found.sources if source.first is None}
    return undated | {name for name in live.files if theme and PurePosixPath(name).is_relative_to(theme)}


def _history_not_sealed(seal: Seal, live: Reading) -> set[str]:
    """Returns the files of earlier days that a seal could not have held.

    Format 1 looked back only 60 days, so what lies before them is no change to such a seal.
    """
    if seal.record.format > 1:
        return set()
    start = live.period.days.start
    earlier = {source.file for source in live.found.sources if source.last and source.last < start}
    notes = {name for name in earlier if name.startswith(f"{NOTES_FOLDER}/") and stored_name(name) not in seal.inputs}
    return notes | (live.files.keys() & {CARRIED_FILE})


def _pages(request: Request) -> Digests:
    """Builds a site beside the content, and returns its digests.

    All that describes whole files and not the period is left out: Sources, and the days covered.
    """
    site = request.content.with_suffix(".site")
    # A template is code, and this one may come from somebody else's seal.
    request = replace(request, settings=msgspec.structs.replace(request.settings, theme=""))
    site.mkdir()
    write_site(request, site)
    pages = read_checksums(site)
    for path in pages:
        if path.endswith((".html", ".json")):
            pages[path] = digest_of(_DAYS_COVERED.sub(b"", (site / path).read_bytes()))
    return {path: digest for path, digest in pages.items() if not PurePosixPath(path).name.startswith(SOURCES.name)}
