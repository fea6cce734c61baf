"""The words that tables use for a status, and for no value."""

import re
from collections.abc import Mapping

from generator.errors import UsageError, suggest
from generator.reading.tables import plain_name
from generator.settings import SETTINGS_FILE
from generator.sources.table.kind import TableKind

COMMON_STATUSES = {
    "good": """success successful succeeded succeed ok okay complete completed done finished pass passed sent delivered
        loaded processed uploaded transferred published confirmed acknowledged completedsuccessfully""",
    "warning": "warning warn completedwithwarnings completedwithwarning succeededwithwarnings successwithwarnings",
    "failed": """failed failure fail error errored err fatal exception crashed rejected refused ko nok unsuccessful
        startupfailure""",
    "partly failed": "completedwitherrors completedwitherror finishedwitherrors partialsuccess partiallysucceeded",
    "timeout": "timeout timedout",
    "cancelled": "cancelled canceled aborted abort killed terminated stopped interrupted",
    "running": """running inprogress start started starting begin processing executing connecting sending retrying
        upforretry""",
    "queued": "queued pending waiting scheduled submitted",
    "skipped": "skipped skip notrun notexecuted upstreamfailed",
    "missing": "missing nodata",
    "held": "held onhold blocked quarantined",
}
"""By what they mean. Codes such as `S` or `1` are left out, since two tools mean opposite things by them."""

OUTCOME_COLUMNS = ("conclusion", "resultstate", "outcome", "exitcode", "returncode", "exitstatus", "rc", "result")
"""Where a table says how a thing ended, if its status says only that it did."""
_ONLY_OVER = ("complete", "completed", "done", "finished", "terminated")

NULLS = ("null", "\\n", "(null)", "<null>", "[null]", "<na>", "#n/a", "nan")
"""No value, even where a name is expected. `NA` and `None` may well be names."""
NO_VALUES = (*NULLS, "na", "n/a", "nat", "none", "nil", "undefined", "-", "--", "–", "—")

_MEANINGS = {word: meaning for meaning, words in COMMON_STATUSES.items() for word in words.split()}
_EXIT_CODE = re.compile(r"(last)?((exit|return)(code|status|value)|taskresult|exit|rc|retcode|errorlevel)")
_BEFORE_A_CAUSE = re.compile(r":| \(| - ")
_YES, _NO = ("true", "t", "yes", "y", "1"), ("false", "f", "no", "n", "0")


class Statuses:
    """Reads the status words of one file."""

    def __init__(self, kind: TableKind, mapped: Mapping[str, str]) -> None:
        self._kind = kind
        self._words = {word: kind.meanings[meaning] for word, meaning in _MEANINGS.items() if meaning in kind.meanings}
        self._words |= {plain_name(status): status for status in kind.statuses}
        self._mapped = {_key(theirs): self._ours(theirs, ours) for theirs, ours in mapped.items()}

    def of(self, written: str, header: str) -> str | None:
        """Returns our status for a word in the column of this name, or None if it is not known."""
        word = _key(written)
        implied = self._kind.meanings.get(_implied(written.strip(), plain_name(header)))
        return self._mapped.get(word) or self._words.get(word) or implied or (word and self._mapped.get("*")) or None

    def says_only_over(self, written: str) -> bool:
        return _key(written) in _ONLY_OVER and _key(written) not in self._mapped

    def _ours(self, theirs: str, ours: str) -> str:
        if status := self._words.get(plain_name(ours)):
            return status
        raise UsageError(
            f"{SETTINGS_FILE}: the status {theirs!r} of {self._kind.noun} cannot be {ours!r}. "
            + suggest(ours, self._kind.statuses)
        )


def _key(word: str) -> str:
    """Drops case and punctuation, except from a number, in which `-1` is not `1`, and from a symbol."""
    word = word.strip()
    if re.fullmatch(r"-?\d+(\.\d+)?", word):
        return word.removesuffix(".0")
    return plain_name(word) or word


def _implied(written: str, header: str) -> str:
    """Returns the meaning of a failure with its cause, or of a flag or number under a name such as `exit_code`."""
    if _MEANINGS.get(plain_name(_BEFORE_A_CAUSE.split(written)[0])) == "failed":
        return "failed"
    word = _key(written)
    if _EXIT_CODE.fullmatch(header) and re.fullmatch(r"-?\d+", word):
        return "good" if word == "0" else "failed"
    asked = _MEANINGS.get(re.sub(r"^(is|was|has)|flag$", "", header))
    # PostgreSQL writes t and f. In capitals they are codes, and F may be Finished.
    if header == "status" and (word in ("true", "false") or written in ("t", "f")):
        asked = "good"
    if asked in ("good", "failed") and word in _YES + _NO:
        return "good" if (word in _YES) == (asked == "good") else "failed"
    return ""
