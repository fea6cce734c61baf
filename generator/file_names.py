"""Input text as part of a file name or an address, valid on every system and with no secret in it."""

import hashlib
import re
from collections.abc import Iterable

from generator.masking import mask

_is_safe = re.compile(r"[A-Za-z0-9_-]{1,64}").fullmatch
_DEVICE = re.compile(r"(?i)(?:con|prn|aux|nul|com\d|lpt\d) *(?:\.|$)")


def is_device_name(name: str) -> bool:
    """Says whether Windows forbids a file or folder of this name, as it does `nul` and `COM1.csv`."""
    return bool(_DEVICE.match(name))


def safe_name(text: str) -> str:
    """Returns input text as part of a file name or an address. Different texts get different names, bar their case."""
    if _is_safe(text) and mask(text) == text and not is_device_name(text):
        return text
    readable = re.sub(r"[^A-Za-z0-9]+", "-", mask(text))[:40].strip("-")
    return f"{readable}-{_fingerprint(text)}".lstrip("-")


def file_names(texts: Iterable[str]) -> dict[str, str]:
    """Returns a short lower-case name for each text, distinct even where file names ignore case."""
    names: dict[str, str] = {}
    for text in sorted(texts):
        name = safe_name(text.replace(" ", "-") if mask(text) == text else text).lower()
        names[text] = f"{name}-{_fingerprint(text)}" if name in names.values() else name
    return names


def _fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]
