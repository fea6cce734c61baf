"""A new content folder: empty, or a copy of the sample."""

from pathlib import Path

from generator.errors import UsageError
from generator.files import packaged, replacing_file
from generator.settings import SETTINGS_FILE

FOLDERS = {
    "deliveries": "daily reports, as JSON, CSV or xlsx",
    "corrections": "corrections logs",
    "flow-events/production": "event reports, and the lists that name their ids",
    "executions": "execution results and logs",
    "notes": "dated commentary, in Markdown",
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
        _copy(packaged("themes") / "default" / "starter" / SETTINGS_FILE, content / SETTINGS_FILE)
    return added


def copy_sample(content: Path) -> None:
    """Fictional records must never mix with real ones, so `content` may hold nothing but an earlier copy."""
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
            _copy(sample / name, content / name)


def _require_folder(path: Path) -> None:
    if path.exists() and not path.is_dir():
        raise UsageError(f"{path} is a file, not a folder. Move it away, or choose another folder.")


def _files_below(folder: Path) -> list[Path]:
    names = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return sorted(name for name in names if not any(part.startswith(".") for part in name.parts))


def _copy(source: Path, target: Path) -> None:
    with replacing_file(target) as stream:
        stream.write(source.read_bytes())
