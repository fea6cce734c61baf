"""What has changed in the content since a period was sealed, and whether it touches that period."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath

import msgspec

from generator import __version__
from generator.outputs.checksums import Digests, digest_of, read_checksums
from generator.outputs.site import write_site
from generator.sealing.bag import Changes, Seal
from generator.sealing.figures import compare_figures
from generator.sealing.inputs import digest_inputs, make_content, sealed_inputs, stored_name
from generator.sealing.integrity import compare_files
from generator.sealing.reading import Reading
from generator.service.used_files import SOURCES

_DAYS_COVERED = re.compile(rb"The content covers [^.<]*\.")


def changes_since(seal: Seal, live: Reading, scratch: Path) -> tuple[Changes, bool]:
    """Every difference, and whether any of them calls for a new revision.

    Some files go on changing after a period: one long table, the settings, lists of names. That alone is no change
    to the period, so those files are judged by their effect.
    """
    files = compare_files(seal.inputs, digest_inputs(live.files))
    with_new = bool(files) and seal.record.version == __version__
    changes = Changes(compare_figures(seal.summary, live.summary, with_new=with_new), files)
    if changes.figures:
        return changes, True

    cosmetic = _names_and_looks(live)
    changed = {change.file for change in files} - set(map(stored_name, cosmetic))
    if not changed:
        return changes, False
    days = live.period.days
    within = {stored_name(source.file) for source in live.found.sources if source.first in days and source.last in days}
    if changed & within or seal.is_withheld:
        return changes, True

    # Both are built by this release and with today's names, so that only the records can make them differ.
    sealed = sealed_inputs(seal) | {name: live.files[name] for name in cosmetic}
    return changes, _pages(sealed, live, scratch / "sealed") != _pages(live.files, live, scratch / "live")


def _names_and_looks(live: Reading) -> set[str]:
    """Files with no dated record in them, which are lists of names and groups; and the theme."""
    theme = live.theme_folder
    undated = {source.file for source in live.found.sources if source.first is None}
    return undated | {name for name in live.files if theme and PurePosixPath(name).is_relative_to(theme)}


def _pages(files: Mapping[str, Path | None], live: Reading, folder: Path) -> Digests:
    """A site's digests, less all that describes whole files and not the period: Sources, and the days covered."""
    make_content(folder / "inputs", files, live.folders)
    request = live.request_on(folder / "inputs")
    # A template is code, and this one may come from somebody else's seal.
    request = replace(request, settings=msgspec.structs.replace(request.settings, theme=""))
    (folder / "site").mkdir()
    write_site(request, folder / "site")
    pages = read_checksums(folder / "site")
    for path in pages:
        if path.endswith((".html", ".json")):
            pages[path] = digest_of(_DAYS_COVERED.sub(b"", (folder / "site" / path).read_bytes()))
    return {path: digest for path, digest in pages.items() if not PurePosixPath(path).name.startswith(SOURCES.name)}
