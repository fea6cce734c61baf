"""Which input release 0.1.0 called unreadable."""

from collections.abc import Iterator

from generator.masking import mask
from generator.periods import overlap
from generator.reading.problems import Problem
from generator.sealing.inputs import sealed_inputs
from generator.sealing.old_rules.evidence import Evidence, OldFigure
from generator.sealing.old_rules.names import may_stand_for


def damage_figures(evidence: Evidence) -> Iterator[OldFigure]:
    """Vouches for the seal's list of unreadable input, unless it hides a fault that 0.1.0 would have named."""
    sealed = [each.file for each in evidence.seal.record.unreadable]
    inputs = sealed_inputs(evidence.seal)
    # Each file of the list, by all the names that it may be shown under today.
    names = {file: {mask(name) for name in inputs if may_stand_for(file, name)} for file in sealed}
    listed = set(sealed).union(*names.values())
    today = evidence.book.unreadable(evidence.period)
    noticed = [problem for problem in today if problem.file not in listed]
    mended = {file for file in sealed if not any(problem.file in {file, *names[file]} for problem in today)}
    if all(names[file] for file in mended) and all(_went_unnoticed(problem, evidence) for problem in noticed):
        reasons = [f"a fault in {file} is now reported" for file in sorted({problem.file for problem in noticed})]
        reasons += [f"{file} can now be read" for file in sorted(mended)]
        reason = "; ".join(reasons) or "the faults of a file are listed differently"
        yield OldFigure("complete", not sealed, reason)
        yield OldFigure("unreadable", len(sealed), reason)


def _went_unnoticed(problem: Problem, evidence: Evidence) -> bool:
    """Says whether 0.1.0 would have passed over a problem.

    0.1.0 raised no doubts, let a note's faults pass, and named only what lay in the period.
    """
    if problem.days and not overlap(problem.days, evidence.period.days):
        return True
    return problem.file.startswith("notes/") or problem.is_doubt
