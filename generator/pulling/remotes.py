"""The sources that site.toml names, each pulled whatever becomes of the others."""

import time
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Protocol

from generator.errors import Exit, UsageError
from generator.pulling.logins import Login
from generator.pulling.puller import Puller, PullResult, PullTurn
from generator.pulling.session import Halt, Session
from generator.pulling.writer import ContentWriter
from generator.request import Request
from generator.settings import SETTINGS_FILE


class Pullable(Protocol):
    """A server or a database that `pull` copies from."""

    @property
    def name(self) -> str: ...

    def account(self) -> Hashable:
        """Returns what two sources share if they would store the same records. Raises UsageError with no login."""

    def take_turn(self, turn: PullTurn) -> None: ...


@dataclass(frozen=True)
class Remote:
    """A source that is reached over HTTP."""

    name: str
    url: str
    read_login: Callable[[], Login]
    pull: Callable[[Puller], None]
    headers: Mapping[str, str] = field(default_factory=dict)
    reason_header: str = ""
    """The header in which it says why it refuses a request, if that is not in the body."""

    def account(self) -> Hashable:
        return self.url, self.read_login().authorization

    def take_turn(self, turn: PullTurn) -> None:
        limits = turn.request.settings.pull
        with closing(Session(self.url, self.read_login(), limits, self.headers, self.reason_header)) as session:
            self.pull(Puller(turn.request, turn.writer, turn.outcome, turn.clock, session))


def pull_remotes(
    request: Request, sources: Sequence[Pullable], started: datetime, announce: Callable[[str], None]
) -> Iterator[PullResult]:
    """Calls `announce` with each source's name as its turn comes, and yields what came of it."""
    if not sources:
        raise UsageError(
            f"{request.content / SETTINGS_FILE} names nothing to pull. "
            "Add a table such as [pull.opendatadsl], [pull.celigo.NAME], [pull.airflow.NAME] or [pull.sql.NAME]."
        )
    _check_logins(sources)
    writer = ContentWriter(request.content, started)
    ticks = time.monotonic()

    def clock() -> datetime:
        return started + timedelta(seconds=time.monotonic() - ticks)

    with writer.locked():
        for source in sources:
            announce(source.name)
            outcome = PullResult(source.name)
            try:
                source.take_turn(PullTurn(request, writer, outcome, clock))
            except (Halt, UsageError) as error:
                outcome.problems.append(f"Stopped. {error}")
            except OSError as error:
                place = error.filename or request.content
                outcome.problems.append(f"Stopped. {place}: {error.strerror}. Check permissions and free disk space.")
            yield outcome


def exit_code(outcomes: Sequence[PullResult]) -> Exit:
    if not any(outcome.problems for outcome in outcomes):
        return Exit.DONE
    return Exit.INCOMPLETE if any(outcome.changes for outcome in outcomes) else Exit.FAILED


def _check_logins(sources: Sequence[Pullable]) -> None:
    """Refuses a pull that no source has a login for, or that would store one environment under two names."""
    lacking = []
    owners: dict[Hashable, str] = {}
    for source in sources:
        try:
            account = source.account()
        except UsageError as error:
            lacking.append(f"{source.name}: {error}")
            continue
        if (owner := owners.setdefault(account, source.name)) != source.name:
            raise UsageError(
                f"{owner} and {source.name} have the same token, so their events would be mixed. "
                f"A token belongs to one environment: give each its own, with token_env in {SETTINGS_FILE}. "
                "If one token sees both production and a sandbox, keep only the table for production, which pulls both."
            )
    if not owners:
        raise UsageError("\n".join(lacking))
