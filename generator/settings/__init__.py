"""Loading site.toml."""

import os
import re
import tomllib
from pathlib import Path
from typing import Any

import msgspec
import msgspec.inspect

from generator.errors import UsageError, suggest
from generator.masking import use_patterns
from generator.settings.site import Settings, settings_type
from generator.text import decode

__all__ = ["SETTINGS_FILE", "Settings", "load_settings"]

SETTINGS_FILE = "site.toml"
MOST_BYTES = 1 << 20
LONGEST_LINE = 10_000

_HINTS = {
    "[“”‘’]": "The line has curly quotes, where TOML needs straight ones.",  # noqa: RUF001
    "\u00a0": "The line has a no-break space, where TOML needs an ordinary one.",
    r"\\": "Write paths with forward slashes.",
}


def load_settings(content: Path) -> Settings:
    """Reads site.toml, and puts its patterns in force at once, so that no output can be made without them."""
    settings = _read_settings(content)
    use_patterns(settings.masking.secrets, settings.masking.identifiers)
    return settings


def _read_settings(content: Path) -> Settings:
    if not content.is_dir():
        raise UsageError(f"There is no content folder at {content}. Make one with: tallybook init {content}")
    path = content / SETTINGS_FILE
    if not os.path.lexists(path):
        _refuse_near_name(content)
        return settings_type()()
    try:
        if not path.is_file():
            raise ValueError("it is not an ordinary file, or its link is broken")
        if path.stat().st_size > MOST_BYTES:
            raise ValueError("it is larger than the limit of 1 MB")
        table = _parse(decode(path.read_bytes()))
        _check_names(table, msgspec.inspect.type_info(settings_type()), "")
        return msgspec.convert(table, settings_type())
    except (ValueError, OSError) as error:
        cause = re.sub(r" - at `\$\.?(.*)`", r" (at \1)", str(error)).removesuffix(" (at )")
        raise UsageError(f"{path}: {cause.rstrip('.')}{'' if cause.endswith('?') else '.'} Correct the file.") from None


def _refuse_near_name(content: Path) -> None:
    """Refuses a file that is all but named site.toml.

    Notepad adds `.txt` and Windows hides it, and the defaults would then apply in silence.
    """
    for path in content.iterdir():
        if path.name.lower().removesuffix(".txt") == SETTINGS_FILE:
            raise UsageError(f"{path} is not read under that name. Rename it to {SETTINGS_FILE}.")


def _parse(text: str) -> dict[str, Any]:
    lines = re.split(r"\r\n?|\n", text)
    if max(map(len, lines)) > LONGEST_LINE:  # The parser's time and memory grow with the square of a key's length.
        raise ValueError(f"a line is longer than the limit of {LONGEST_LINE:,} characters")
    try:
        return tomllib.loads("\n".join(lines))
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = lines[int(place[1]) - 1] if place else ""
        hint = next((hint for pattern, hint in _HINTS.items() if re.search(pattern, line)), "")
        raise ValueError(f"{error}. {hint}".strip()) from None
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def _check_names(value: Any, shape: msgspec.inspect.Type, path: str) -> None:
    """Refuses an unknown key or choice, and suggests the nearest.

    msgspec refuses unknown keys and choices too, but does not say which one was meant.
    """
    match shape, value:
        case msgspec.inspect.UnionType(), _:
            for option in shape.types:
                _check_names(value, option, path)
        case msgspec.inspect.StructType(), dict():
            fields = {field.encode_name: field.type for field in shape.fields}
            for key, inner in value.items():
                if key not in fields:
                    raise ValueError(f"{f'{path}.{key}'.lstrip('.')!r} is not a setting. {suggest(key, fields)}")
                _check_names(inner, fields[key], f"{path}.{key}")
        case msgspec.inspect.DictType(), dict():
            for key, inner in value.items():
                _check_names(key, shape.key_type, path)
                _check_names(inner, shape.value_type, f"{path}.{key}")
        case msgspec.inspect.VarTupleType(), list():
            for inner in value:
                _check_names(inner, shape.item_type, path)
        case msgspec.inspect.LiteralType(), str() if value not in shape.values:
            raise ValueError(f"{path.lstrip('.')} cannot be {value!r}. {suggest(value, map(str, shape.values))}")
