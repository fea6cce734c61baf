"""The checks of `verify` that read data: --recompute and --against."""

from pathlib import Path
from tempfile import TemporaryDirectory

from generator import __version__
from generator.errors import UsageError
from generator.sealing import old_rules
from generator.sealing.archive import newest_revisions
from generator.sealing.bag import Seal
from generator.sealing.changes import changes_since, one_line
from generator.sealing.figures import compare_conclusions, compare_figures, show
from generator.sealing.opening import sealed_content
from generator.sealing.reading import Reading, request_for
from generator.sealing.verify import Outcome


def audit(outcomes: list[Outcome], *, recompute: bool, against: Path | None) -> None:
    """Adds what it finds to `outcomes`."""
    seals = [outcome.seal for outcome in outcomes if outcome.seal]
    if not seals and not any(outcome.problems for outcome in outcomes):
        raise UsageError(
            "--recompute and --against need sealed inputs, and a site has none. Give a seal or an archive."
        )
    current = newest_revisions(seals).values()
    for outcome in outcomes:
        if not (seal := outcome.seal):
            continue
        if outcome.problems:
            outcome.facts.append("The figures were not compared, because the seal failed the checks above.")
            continue
        if recompute and seal.is_withheld:
            outcome.problems.append(
                "not recomputed: the inputs are withheld; ask the archive's owner for the whole seal"
            )
        elif recompute:
            with sealed_content(seal) as content:
                _recompute(seal, _reading(seal, content), outcome)
        if against and seal in current:
            with TemporaryDirectory(prefix="tallybook-") as scratch:
                _compare(seal, against, outcome, Path(scratch))


def _reading(seal: Seal, content: Path) -> Reading:
    record, period = seal.record, seal.record.period
    return Reading(request_for(content, period.first, period.last, record.as_of, has_ended=record.ended))


def _recompute(seal: Seal, reading: Reading, outcome: Outcome) -> None:
    record, sealed = seal.record, old_rules.comparable_summary(seal, reading.summary)
    changes = compare_figures(sealed, reading.summary, with_new=False)
    lacking = [each for each in compare_figures(sealed, reading.summary, with_new=True) if each not in changes]
    reasons: dict[str, str] = {}
    if record.format == 1:
        changes += [each for each in lacking if old_rules.was_always_written(each.figure, seal)]
        reasons = old_rules.reasons_for(changes, seal, sealed, reading.request) if changes else {}
    elif record.version == __version__:
        changes += lacking + compare_conclusions(sealed, reading.summary)

    explained: dict[str, list[str]] = {}
    for change in changes:
        line = f"{change.figure}: sealed as {show(change.before)}, recomputed as {show(change.after)}"
        if change.figure in reasons:
            explained.setdefault(reasons[change.figure], []).append(line)
        else:
            outcome.problems.append(line)
    if outcome.problems:
        result = "the figures differ."
    else:
        result = "the figures agree, but for those whose rule has changed." if changes else "every figure agrees."
    outcome.facts.append(f"Recomputed by Tallybook {__version__} (sealed by {record.version}): {result}")
    for reason, lines in explained.items():
        outcome.facts += [f"Rule changed: {reason}.", *(f"  {line}" for line in lines)]
    if sealed["verdict"] != reading.summary["verdict"]:
        outcome.facts.append(f"Verdict as sealed:     {one_line(sealed['verdict'])}")
        outcome.facts.append(f"Verdict as recomputed: {one_line(reading.summary['verdict'])}")


def _compare(seal: Seal, content: Path, outcome: Outcome, scratch: Path) -> None:
    changes, records, matters = changes_since(seal, _reading(seal, content), scratch)
    if matters:
        outcome.problems += [f"in {content}, {line}" for line in changes.lines(records)]
        outcome.facts.append("The seal itself is whole. Sealing the period again would add a revision.")
    else:
        outcome.facts.append(f"The period's records in {content} are as sealed.")
        outcome.facts += [f"With no effect on them: in {content}, {change}" for change in changes.files]
        if changes.figures:
            outcome.facts.append("This release gives other figures from them. --recompute shows which, and why.")
