"""Reasons: messages with what varies blanked, so that messages of one cause fall together."""

import re
from collections.abc import Sequence
from functools import lru_cache
from http import HTTPStatus

import pandas as pd

from generator.masking import mask, without_tags
from generator.periods import MONTHS
from generator.reports.frames import joined_names

NO_MESSAGE = "(no message)"
LONGEST = 300

_MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in MONTHS)
_CLOCK = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z|[+-]\d\d:?\d\d)?"
_GAP = r"""[ :=#"'(\[]{1,4}"""
_WHOLE = r"(?![\w-]|[.,:/]\d)"
_HTTP_PHRASES = "|".join(f"{status.value}:? {re.escape(status.phrase)}" for status in HTTPStatus if status >= 400)
_CODES = (
    rf"(?i:HTTP(?:/[\d.]{{1,3}})?(?: ?error)?|status|response|answered|responded with){_GAP}[1-5]\d\d{_WHOLE}",
    rf"(?i:returned|got|received|failed with) [45]\d\d{_WHOLE}(?! (?!from\b|for\b)[a-z])",
    rf"(?:{_HTTP_PHRASES}|[45]\d\d (?:Client|Server) Error)\b",
    rf"(?i:(?:status|error|exit|return|response|result|reason|with)[ _]?code|exit status|exited with|errno|winerror"
    rf"|signal|error|msg){_GAP}-?\d{{1,5}}{_WHOLE}(?! of\b)",
    rf"(?i:SQLSTATE){_GAP}[0-9A-Z]{{5}}\b",
    r"(?:(?:ORA|PLS|TNS)-\d{5}|AADSTS\d{5,7}|SQL\d{4,5}[NCW]|0x[8Cc][0-9A-Fa-f]{7})\b",
    r"[45]\d\d[ -][45]\.\d{1,3}\.\d{1,3}\b",
    r'(?<=")code": ?"?\d{3,5}\b',
)
"""Numbers that name a cause: of HTTP, processes, databases, Entra ID, Windows and SMTP."""
_VARIABLE = re.compile(
    rf"(?P<code>\b(?:{'|'.join(_CODES)}))"
    rf"|(?P<date>\b(?:\d{{4}}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{{4}}|\d\d? (?:{_MONTH}) \d{{4}})(?:[T ]{_CLOCK})?)"
    rf"|(?P<time>\b{_CLOCK})"
    r"|(?P<id>(?<![\w-])(?:[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"
    r"|(?=[\w-]*\d)(?=[\w-]*[A-Za-z])(?:\w{8,}+|[\w-]{20,}+)))"
    r"|(?P<n>\d+(?:[.,]\d+)*)"
)
_LONGEST_READ = 4 * LONGEST


@lru_cache(maxsize=1 << 14)
def reason_of(message: str) -> str:
    """Returns a message with its dates, times, ids and numbers blanked, except for codes that name a cause."""
    # Masked first: a secret with its digits blanked would no longer be recognised.
    text = _without_middle(" ".join(without_tags(mask(message)).split()), _LONGEST_READ)
    return _without_middle(_VARIABLE.sub(_blanked, text), LONGEST) or NO_MESSAGE


def _blanked(found: re.Match[str]) -> str:
    return found["code"] or f"‹{found.lastgroup}›"


def _without_middle(text: str, most: int) -> str:
    """Shortens text from its middle, because a traceback names its cause last."""
    if len(text) <= most:
        return text
    tail = most // 3
    return f"{text[: most - tail - 1]}…{text[-tail:]}"


def by_reason(rows: pd.DataFrame, also_by: Sequence[str], *, when: str, owner: str) -> pd.DataFrame:
    """Returns a row for each status and reason, the commonest first. `rows` are the newest first.

    Each has its latest row's `when`, `message` and `link`, its earliest `when` as `first`, how many rows it has as
    `times`, and how many different values of `id` as `items`. The column named as the plural of `owner`, such as
    `jobs`, lists the different values of that one.
    """
    keys = [*also_by, "status", "reason"]
    groups = rows.groupby(keys)
    owners = joined_names(rows.assign(owner=rows[owner]), keys, "owner")
    table = groups[[when, "message", "link"]].first()
    table = table.assign(
        times=groups.size(), items=groups["id"].nunique(), first=groups[when].min(), **{f"{owner}s": owners}
    )
    return table.reset_index().sort_values("times", ascending=False, kind="stable")
