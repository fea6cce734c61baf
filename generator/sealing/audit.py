"""The checks of `verify` that read data: --recompute and --against."""

from pathlib import Path
from tempfile import TemporaryDirectory

from generator import __version__
from generator.errors import UsageError
from generator.sealing.archive import newest_revisions
from generator.sealing.bag import INPUTS, Seal
from generator.sealing.changes import changes_since
from generator.sealing.figures import compare_figures, show
from generator.sealing.inputs import make_content, sealed_inputs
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
        with TemporaryDirectory(prefix="tallybook-") as scratch:
            if recompute:
                _recompute(seal, outcome, Path(scratch))
            if against and seal in current:
                _compare(seal, against, outcome, Path(scratch))


def _reading(seal: Seal, content: Path) -> Reading:
    period = seal.record.period
    return Reading(request_for(content, period.first, period.last, seal.record.as_of))


def _recompute(seal: Seal, outcome: Outcome, scratch: Path) -> None:
    if seal.is_withheld:
        outcome.problems.append("not recomputed: the inputs are withheld; ask the archive's owner for the whole seal")
        return
    record, content = seal.record, seal.folder / INPUTS
    # Git and zip files drop empty folders, and an empty folder still puts its report in the site.
    if record.renamed_inputs or not all((content / folder).is_dir() for folder in ("", *record.input_folders)):
        make_content(content := scratch / "inputs", sealed_inputs(seal), record.input_folders)
    changes = compare_figures(seal.summary, _reading(seal, content).summary, with_new=False)
    for change in changes:
        outcome.problems.append(f"{change.figure}: sealed as {show(change.before)}, recomputed as {show(change.after)}")
    outcome.facts.append(
        f"Recomputed by Tallybook {__version__} (sealed by {record.version}): "
        + ("the figures differ." if changes else "every figure agrees.")
    )


def _compare(seal: Seal, content: Path, outcome: Outcome, scratch: Path) -> None:
    changes, records, matters = changes_since(seal, _reading(seal, content), scratch)
    lines = [f"in {content}, {line}" for line in changes.lines(records)]
    if matters:
        outcome.problems += lines
        outcome.facts.append("The seal itself is whole. Sealing the period again would add a revision.")
    else:
        outcome.facts.append(f"The period's records in {content} are as sealed.")
        outcome.facts += [f"With no effect on them: {line}" for line in lines]
