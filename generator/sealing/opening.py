"""Reading a seal's inputs as the content folder that they were."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from generator.errors import UsageError
from generator.request import Request
from generator.sealing.bag import INPUTS, Seal, is_seal
from generator.sealing.inputs import make_content, sealed_inputs
from generator.wording import span


def seal_at(path: Path) -> Seal | None:
    """Returns the seal that a path names, by its own folder or by that of its inputs."""
    inputs = Path(INPUTS).parts
    folder = path.resolve().parents[1] if path.resolve().parts[-len(inputs) :] == inputs else path
    return Seal(folder) if is_seal(folder) else None


@contextmanager
def sealed_content(seal: Seal) -> Iterator[Path]:
    """Yields the seal's own folder of inputs or, if that is not as the content was, a copy that is."""
    if seal.is_withheld:
        raise UsageError(f"{seal.folder} is a published copy, with no inputs. Ask the archive's owner for the seal.")
    record, content = seal.record, seal.folder / INPUTS
    # Git and zip files drop empty folders, and an empty folder still puts its report in the site.
    if not record.renamed_inputs and all((content / folder).is_dir() for folder in ("", *record.input_folders)):
        yield content
        return
    with TemporaryDirectory(prefix="tallybook-") as scratch:
        make_content(Path(scratch), sealed_inputs(seal), record.input_folders)
        yield Path(scratch)


def as_sealed(request: Request, seal: Seal) -> Request:
    """Returns the request as of the seal's day. Refuses other days, of which a seal may hold only a part."""
    record, (period,) = seal.record, request.periods
    first, last = record.period.first, record.period.last
    if period.first < first or period.last > last:
        raise UsageError(
            f"{record.name} holds all the records only of {span(first.toordinal(), last.toordinal())}. "
            "Leave out the period, or choose one within those days."
        )
    return replace(request, as_of=record.as_of, is_as_of_day_over=record.ended, use_cache=False)
