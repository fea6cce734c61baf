"""What to tell someone whose table does not fit: what it looks like, and a [[tables]] block to paste."""

import difflib
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import PurePosixPath

from generator.reading import limits
from generator.reading.problems import Unreadable
from generator.reading.scan import Scan
from generator.reading.tables import Layout, NoHeader, plain_name, read_batches
from generator.settings import SETTINGS_FILE
from generator.sources.table.kind import TableKind
from generator.sources.table.words import NULLS, Statuses
from generator.wording import as_toml, excerpt, listing, natural_order

_MOST_WORDS = 20
_LONGEST_WORD = 100
_DATE_OR_TIME = re.compile(r"\d{4}-\d\d-\d\d|\d:\d\d")
_NAMED_BY_FILE = ("job", "system", "group", "item")
"""A file that lacks one of these columns is usually about just one such thing."""
_SQL_AGENT_STATUSES = {"0": "failed", "1": "complete", "2": "failed", "3": "cancelled", "4": "running"}
_TELLTALES = {
    "executions": ("runs", {"job", "started", "status"}, {"jobname", "starttime", "status"}, {"dagid", "state"}),
    "deliveries": ("deliveries", {"system", "ondate", "item", "status"}),
    "corrections": ("corrections", {"group", "day", "status", "ondate"}, {"group", "day", "status", "key"}),
    "flow-events": ("flow events", {"tracekey", "timetaken"}),
}


def advise_on_columns(scan: Scan, kind: TableKind, layout: Layout, statuses: Statuses, error: NoHeader) -> Unreadable:
    """Returns the error for a file that lacks a required column, and leaves the block to paste with its faults."""
    plain = {plain_name(cell) for cell in error.cells}
    for folder, (noun, *signs) in _TELLTALES.items():
        if noun != kind.noun and any(plain.issuperset(sign) for sign in signs):
            return Unreadable(f"{error.lack} It looks like a table of {noun}. Move it to {folder}/.")
    is_row_of_data = any(_DATE_OR_TIME.search(cell) for cell in error.cells)
    if is_row_of_data or sum(bool(re.search(r"[^\W\d_]", cell)) for cell in error.cells) < 2:
        return error
    columns = guess_columns(kind, error.cells, layout)
    lacking = [name for name in error.missing if name not in columns]
    values = {name: _subject_of(scan.file.name) for name in lacking if name in _NAMED_BY_FILE}
    unnamed = [name for name in lacking if name not in values]
    if len(unnamed) == len([name for name in kind.required if name not in _NAMED_BY_FILE]):
        looks = f"It does not look like a table of {kind.noun}. If it is one, name its columns in the block below"
    elif unnamed:
        looks = f"It looks like a table of {kind.noun}. Name its column for {listing(unnamed, 9)} in the block below"
    else:
        looks = f"It looks like a table of {kind.noun} with other names. Check the block below"
    shown = {name: theirs[0] if len(theirs) == 1 else theirs for name, theirs in columns.items()}
    lines = [
        *_inline("columns", shown | dict.fromkeys(unnamed, "?"), 'ours = "theirs"'),
        *_inline("values", values, "for a column that the file lacks"),
    ]
    if not unnamed:
        guessed = replace(layout, spellings={**layout.spellings, **columns}, values={**layout.values, **values})
        lines += _statuses_line(kind, *_unknown_statuses(scan, guessed, statuses))
    if [plain_name(cell) for cell in columns.get("started", ())] == ["rundate", "runtime"]:
        lines.append('time_format = "%Y%m%d %H%M%S"')
    scan.faults.settings = _block(scan.file.name, lines)
    return Unreadable(f"{error.lack} {looks}, and add it to {SETTINGS_FILE}; or list the file under `ignore`.")


def advise_on_statuses(scan: Scan, kind: TableKind, unknown: Iterable[str], header: str) -> None:
    scan.faults.advice = f"Say what each word means in the block below, and add it to {SETTINGS_FILE}."
    scan.faults.settings = _block(scan.file.name, _statuses_line(kind, unknown, header))


def guess_columns(kind: TableKind, cells: Sequence[str], layout: Layout) -> dict[str, list[str]]:
    """Returns the file's likely name for each of our columns that it does not have under ours."""
    free = {plain_name(cell): cell.strip() for cell in cells}
    wanted = []
    for name in kind.required + kind.optional:
        spelt = [plain_name(each) for each in layout.spelt(name)]
        own = spelt if spelt and free.keys() >= set(spelt) else [name]
        if free.keys() >= set(own):
            free = {plain: cell for plain, cell in free.items() if plain not in own}
        elif name not in layout.values:
            wanted.append(name)
    guesses = {}
    for name in wanted:
        slips = difflib.get_close_matches(name, free, n=1, cutoff=0.8) if name in kind.required else []
        for other in [*kind.other_names.get(name, "").split(), *slips]:
            if free.keys() >= set(parts := other.split("+")):
                guesses[name] = [free.pop(part) for part in parts]
                break
    return guesses


def _unknown_statuses(scan: Scan, layout: Layout, statuses: Statuses) -> tuple[list[str], str]:
    """Reads the file's first rows as the block would, so that one paste is enough."""
    with closing(Scan(scan.file, scan.settings)) as again, suppress(Unreadable):
        for batch in read_batches(again, layout, limits.RECORDS):
            header = batch.headers.get("status", "")
            words = {word.strip() for word in batch.table["status"].unique().to_pylist()}
            return [
                word for word in words if word.lower() not in ("", *NULLS) and not statuses.of(word, header)
            ], header
    return [], ""


def _statuses_line(kind: TableKind, unknown: Iterable[str], header: str) -> list[str]:
    """Offers `failed` for words of no known tool, so that a block pasted unread makes nothing look better."""
    words = sorted((word for word in unknown if len(word) <= _LONGEST_WORD), key=natural_order)[:_MOST_WORDS]
    mapping = dict.fromkeys(words, "failed")
    if kind.noun == "runs" and plain_name(header) == "runstatus" and words and set(words) <= set(_SQL_AGENT_STATUSES):
        mapping = _SQL_AGENT_STATUSES
    choices = "; ".join(status.lower() for status in kind.statuses)
    return _inline("statuses", mapping, f'theirs = "ours", which is one of: {choices}', quote_keys=True)


def _inline(key: str, mapping: Mapping[str, object], comment: str, *, quote_keys: bool = False) -> list[str]:
    pairs = ", ".join(f"{as_toml(name) if quote_keys else name} = {as_toml(value)}" for name, value in mapping.items())
    return [f"{key} = {{ {pairs} }}  # {comment}"] if mapping else []


def _block(name: str, lines: Sequence[str]) -> str:
    """Covers the files whose names differ from this one's only in their dates."""
    pattern = re.sub(r"\d{4}[\d_.T-]*\d", "*", re.sub(r"[\[*?]", r"[\g<0>]", name))
    return "\n".join(["[[tables]]", f"files = {as_toml(pattern)}", *lines])


def _subject_of(name: str) -> str:
    path = PurePosixPath(name)
    stem = re.sub(r"\d{4}[\d_.T-]*\d", "", path.name.partition(".")[0]).strip("_- ")
    return excerpt(path.parts[1] if len(path.parts) > 2 else stem or "My name for it", 60)
