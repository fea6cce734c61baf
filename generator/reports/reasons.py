"""Reasons: messages with what varies blanked, so that messages of one cause fall together."""

import re
from functools import lru_cache

from generator.masking import mask
from generator.periods import MONTHS

NO_MESSAGE = "(no message)"
LONGEST = 300

_MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in MONTHS)
_CLOCK = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z|[+-]\d\d:?\d\d)?"
_VARIABLE = re.compile(
    rf"(?P<date>\b(?:\d{{4}}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{{4}}|\d\d? (?:{_MONTH}) \d{{4}})(?:[T ]{_CLOCK})?)"
    rf"|(?P<time>\b{_CLOCK})"
    r"|(?P<id>(?<![\w-])(?:[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"
    r"|(?=[\w-]*\d)(?=[\w-]*[A-Za-z])(?:\w{8,}+|[\w-]{20,}+)))"
    r"|(?P<n>\d+(?:[.,]\d+)*)"
)


@lru_cache(maxsize=1 << 14)
def reason_of(message: str) -> str:
    # Masked first: a secret with its digits blanked would no longer be recognised.
    text = " ".join(mask(message).split())
    reason = _VARIABLE.sub(lambda found: f"‹{found.lastgroup}›", text[: 2 * LONGEST])
    return (reason if len(reason) <= LONGEST else reason[: LONGEST - 1] + "…") or NO_MESSAGE
