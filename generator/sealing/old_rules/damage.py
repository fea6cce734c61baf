"""Which input release 0.1.0 called unreadable."""

from collections.abc import Iterator

from generator.masking import mask
from generator.periods import overlap
from generator.reading.problems import Problem
from generator.sealing.inputs import sealed_inputs
from generator.sealing.old_rules.evidence import Evidence, OldFigure

UNORDERED = "says which is later"
_ONCE_UNNOTICED = (
    UNORDERED,
    "is not a word that Tallybook knows",
    "could have its year first or last",
    "is a garbled",
    "so their times are blank",
    "each have a group",
)
"""Words from the messages for those faults that 0.1.0 passed over."""


def damage_figures(evidence: Evidence) -> Iterator[OldFigure]:
    """Vouches for the seal's list of unreadable input, unless it hides a fault that 0.1.0 would have named."""
    sealed = [each.file for each in evidence.seal.record.unreadable]
    today = evidence.book.unreadable(evidence.period)
    noticed = [problem for problem in today if problem.file not in sealed]
    mended = set(sealed) - {problem.file for problem in today}
    inputs = set(map(mask, sealed_inputs(evidence.seal)))
    if mended <= inputs and all(_went_unnoticed(problem, evidence) for problem in noticed):
        reasons = [f"a fault in {file} is now reported" for file in sorted({problem.file for problem in noticed})]
        reasons += [f"{file} can now be read" for file in sorted(mended)]
        reason = "; ".join(reasons) or "the faults of a file are listed differently"
        yield OldFigure("complete", not sealed, reason)
        yield OldFigure("unreadable", len(sealed), reason)


def _went_unnoticed(problem: Problem, evidence: Evidence) -> bool:
    if problem.days and not overlap(problem.days, evidence.period.days):
        return True
    return problem.file.startswith("notes/") or any(words in problem.reason for words in _ONCE_UNNOTICED)
