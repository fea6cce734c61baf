"""The work on one source: what it needs, and what came of it."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import TypeVar

from generator.progress import progress
from generator.pulling.session import Failure, Session
from generator.pulling.writer import Change, ContentWriter
from generator.request import Request

T = TypeVar("T")


@dataclass
class PullResult:
    source: str
    changes: list[Change] = field(default_factory=list)
    """One for each report, log, download or list that the vendor gave."""
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class PullTurn:
    """One source's turn in a pull: what is asked for, where to store it, and where to say what came of it."""

    request: Request
    writer: ContentWriter
    outcome: PullResult
    clock: Callable[[], datetime]

    @contextmanager
    def attempt(self, subject: object) -> Iterator[None]:
        """Records a failure in the block against `subject`, and lets the pull go on."""
        try:
            yield
        except Failure as failure:
            self.outcome.problems.append(f"{subject}: {failure}")


@dataclass(frozen=True)
class Puller(PullTurn):
    """The turn of a source that is reached over HTTP."""

    session: Session

    def for_each(self, tasks: Sequence[T], work: Callable[[T], None]) -> None:
        """Works on a few tasks at a time, starting them in order. A task's text names it in a problem."""

        def run(task: T) -> None:
            with self.attempt(task):
                work(task)

        with (
            progress(self.outcome.source, len(tasks)) as advance,
            ThreadPoolExecutor(self.request.settings.pull.parallel) as pool,
        ):
            try:
                for finished in as_completed([pool.submit(run, task) for task in tasks]):
                    finished.result()
                    advance(1)
            except BaseException:
                self.session.stop()
                pool.shutdown(cancel_futures=True)
                raise
