"""A new content folder: empty, or a copy of the sample."""

from pathlib import Path
from string import Template

from generator.errors import UsageError
from generator.files import packaged, replacing_file
from generator.records.notes import NOTES_FOLDER
from generator.settings import SETTINGS_FILE
from generator.settings.reports import declarations, target_kinds

FOLDERS = {
    **{Path(folder, each.subfolder).as_posix(): each.holds for folder, each in declarations().items()},
    NOTES_FOLDER: "dated commentary, in Markdown",
}


def start_empty(content: Path) -> list[str]:
    """Adds what `content` lacks, and returns the names of what it added."""
    _require_folder(content)
    added = [name for name in (SETTINGS_FILE, *FOLDERS) if not (content / name).exists()]
    for name in FOLDERS:
        _require_folder(content / name)
    for name in FOLDERS:
        (content / name).mkdir(parents=True, exist_ok=True)
    if SETTINGS_FILE in added:
        _write(content / SETTINGS_FILE, _starter_settings().encode())
    return added


def _starter_settings() -> str:
    """Returns the starter site.toml, with each report's targets and lines filled in."""
    text = (packaged("themes") / "default" / "starter" / SETTINGS_FILE).read_text(encoding="utf-8")
    targets = (f"#{kind.key} = {kind.example}".ljust(32) + f"  # {kind.title}" for kind in target_kinds().values())
    reports = (each.starter.strip() for each in declarations().values() if each.starter)
    return Template(text).substitute(targets="\n".join(targets), reports="\n\n".join(reports))


def copy_sample(content: Path) -> None:
    """Copies the sample into a content folder.

    Fictional records must never mix with real ones, so `content` may hold nothing but an earlier copy.
    """
    _require_folder(content)
    sample = packaged("sample")
    for name in _files_below(content):
        if not (sample / name).is_file() or (sample / name).read_bytes() != (content / name).read_bytes():
            raise UsageError(
                f"{content} already holds {name.as_posix()}, and the sample must not mix with other files. "
                "Choose a new or empty folder."
            )
    for name in _files_below(sample):
        if not (content / name).exists():
            _write(content / name, (sample / name).read_bytes())


def _require_folder(path: Path) -> None:
    if path.exists() and not path.is_dir():
        raise UsageError(f"{path} is a file, not a folder. Move it away, or choose another folder.")


def _files_below(folder: Path) -> list[Path]:
    names = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return sorted(name for name in names if not any(part.startswith(".") for part in name.parts))


def _write(target: Path, data: bytes) -> None:
    with replacing_file(target) as stream:
        stream.write(data)
