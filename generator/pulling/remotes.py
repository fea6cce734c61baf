"""The sources that site.toml names, each pulled whatever becomes of the others."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from generator.errors import Exit, UsageError
from generator.pulling.logins import Login
from generator.pulling.puller import Puller, PullResult
from generator.pulling.session import Halt, Session
from generator.pulling.writer import ContentWriter
from generator.request import Request
from generator.settings import SETTINGS_FILE


@dataclass(frozen=True)
class Remote:
    name: str
    url: str
    read_login: Callable[[], Login]
    pull: Callable[[Puller], None]
    headers: Mapping[str, str] = field(default_factory=dict)


def pull_remotes(
    request: Request, sources: Sequence[Remote], started: datetime, announce: Callable[[str], None]
) -> Iterator[PullResult]:
    """Calls `announce` with each source's name as its turn comes, and yields what came of it."""
    if not sources:
        raise UsageError(
            f"{request.content / SETTINGS_FILE} names nothing to pull. "
            "Add a [pull.opendatadsl] or [pull.celigo.production] table."
        )
    _check_logins(sources)
    store = ContentWriter(request.content, started)
    ticks = time.monotonic()

    def clock() -> datetime:
        return started + timedelta(seconds=time.monotonic() - ticks)

    with store.locked():
        for source in sources:
            announce(source.name)
            outcome = PullResult(source.name)
            try:
                with closing(
                    Session(source.url, source.read_login(), request.settings.pull, source.headers)
                ) as session:
                    source.pull(Puller(request, session, store, outcome, clock))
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


def _check_logins(sources: Sequence[Remote]) -> None:
    """Refuses a pull that no source has a login for, or that would store one environment under two names."""
    lacking = []
    owners: dict[tuple[str, str], str] = {}
    for source in sources:
        try:
            login = source.read_login()
        except UsageError as error:
            lacking.append(f"{source.name}: {error}")
            continue
        if (owner := owners.setdefault((source.url, login.authorization), source.name)) != source.name:
            raise UsageError(
                f"{owner} and {source.name} have the same token, so their events would be mixed. "
                f"A token belongs to one environment: give each its own, with token_env in {SETTINGS_FILE}."
            )
    if not owners:
        raise UsageError("\n".join(lacking))
