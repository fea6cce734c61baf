"""Copying input files into a seal, and making a content folder of them again."""

import errno
import json
import re
import shutil
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, unquote

from generator.masking import mask
from generator.outputs.checksums import Digests, digest_file, digest_of, stays_inside
from generator.reading.discovery import Finder
from generator.request import Request
from generator.sealing.bag import INPUTS, RECORD, DamagedError, Seal
from generator.sealing.integrity import FileChange
from generator.service.used_files import input_anchor
from generator.workers import in_threads

Inputs = dict[str, Path | bytes]
"""By name in the content folder: each file, or the bytes of one that is not on the disk."""

# RFC 8493 and sha256sum escape these in different ways, so no manifest that holds one would suit both.
_AWKWARD = re.compile(r"[%\\\x00-\x1f\x85\u2028\u2029]|\s$")


def stored_name(name: str) -> str:
    if not _AWKWARD.search(name):
        return name
    return f"renamed/{digest_of(name.encode())[:8]}-{_AWKWARD.sub('_', name.rpartition('/')[2])[-50:]}"


def input_links(names: Iterable[str]) -> bytes:
    """Writes the script that pairs each input's name, as pages show it, with its address from the top of the site."""
    shown = Counter(map(mask, names := list(names)))
    pairs = [(mask(name), f"../inputs/{quote(stored_name(name))}") for name in names if shown[mask(name)] == 1]
    return f"tallybookInputs({json.dumps(pairs)});\n".encode()


def input_page(names: Iterable[str], request: Request) -> bytes:
    """Writes the page that links to each input, for readers whose scripts are off."""
    from markupsafe import Markup

    from generator.rendering.theme import Theme

    # A quoted name is safe as it is, and would lead nowhere if it were masked.
    inputs = [
        {"name": mask(name), "anchor": input_anchor(name), "address": Markup(f"inputs/{quote(stored_name(name))}")}
        for name in sorted(names)
    ]
    frame = {"latest": {"title": mask(request.settings.title), "system": None}, "stylesheet": "site/assets/site.css"}
    return Theme(None).render("archive/inputs.html", seal=request.seal, inputs=inputs, **frame).encode()


def digest_inputs(files: Inputs) -> Digests:
    """Returns the digests of the files, by the names that they have in a seal."""

    def digest(file: Path | bytes) -> str:
        return digest_of(file) if isinstance(file, bytes) else digest_file(file)

    return dict(zip(map(stored_name, files), in_threads("Hashing inputs", digest, files.values()), strict=True))


def live_inputs(content: Path, names: Iterable[str]) -> Inputs:
    """Finds the files. One that cannot be opened is sealed as an empty one, which is unreadable too."""

    def openable(name: str) -> Path | bytes:
        path = content / name
        if "\ufffd" in name:  # Its name on disk is not UTF-8.
            files = Finder(content, ()).files(name.partition("/")[0])
            path = next((Path(file.path) for file in files if file.name == name), path)
        with suppress(OSError):
            if path.is_file():
                path.open("rb").close()
                return path
        return b""

    return {name: openable(name) for name in names}


def sealed_inputs(seal: Seal) -> Inputs:
    """Returns a seal's inputs, by their real names."""
    renamed = {stored: unquote(real) for stored, real in seal.record.renamed_inputs.items()}
    if not all(map(stays_inside, [*renamed.values(), *seal.record.input_folders])):
        raise DamagedError(seal.folder, FileChange("changed", RECORD))
    return {renamed.get(name, name): seal.folder / INPUTS / name for name in seal.inputs}


def make_content(content: Path, files: Inputs, folders: Iterable[str]) -> None:
    for folder in {content / name for name in folders} | {(content / name).parent for name in files} | {content}:
        folder.mkdir(parents=True, exist_ok=True)

    def copy(name: str) -> None:
        try:
            if isinstance(source := files[name], bytes):
                (content / name).write_bytes(source)
            else:
                shutil.copyfile(source, content / name)
        except OSError as error:
            if error.errno == errno.ENOSPC:  # Python names the source, which is not on the disk that is full.
                error.filename = str(content)
            raise

    in_threads("Copying inputs", copy, files)


def rename_awkward(content: Path, names: Iterable[str]) -> dict[str, str]:
    """Gives files their stored names, and returns what `Record.renamed_inputs` holds."""
    renamed = {stored_name(name): name for name in names if stored_name(name) != name}
    for stored, name in renamed.items():
        (content / stored).parent.mkdir(exist_ok=True)
        (content / name).rename(content / stored)
    return {stored: quote(name) for stored, name in sorted(renamed.items())}
