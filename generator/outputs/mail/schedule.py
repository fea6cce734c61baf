"""Sending each recipient each period once, however often or seldom the job runs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta
from typing import NamedTuple

import msgspec

from generator.outputs.mail.addresses import mailbox_of
from generator.outputs.mail.mailing import Mailer, Mailing
from generator.outputs.mail.smtp import Refusal, send
from generator.outputs.state import StateFile
from generator.periods import MOST_DAYS, Period, named
from generator.settings.email import RecipientList

MOST_CAUGHT_UP = 7

Served = dict[str, date]
"""By mailbox, the as-of day up to which it has had every digest of a list."""


class Owed(NamedTuple):
    period: Period
    as_of: date
    """The latest day on which it was the list's period."""
    recipients: Sequence[str]


def send_what_is_owed(
    mailer: Mailer, lists: Mapping[str, RecipientList], state: StateFile[Served], warn: Callable[[str], None]
) -> Iterator[tuple[Mailing, list[Refusal]]]:
    """Sends each list the digests that it lacks.

    Each message is recorded as soon as it is sent. One who is refused gets no later period before that one.
    """
    request = mailer.request
    for name, each in lists.items():
        key = ", ".join(filter(None, [name, each.system and each.system.casefold(), each.period]))
        served, refused = dict(state.entries.get(key, {})), set[str]()
        owed = _digests_owed(each, served, request.as_of)
        if lost := owed[:-MOST_CAUGHT_UP]:
            days = f"{lost[0].period.first} to {lost[-1].period.last}"
            warn(f"Note: [{key}] gets its latest {MOST_CAUGHT_UP} digests. For {days}, give --from and --to.")
        for period, as_of, lacking in owed[-MOST_CAUGHT_UP:]:
            recipients = tuple(recipient for recipient in lacking if mailbox_of(recipient) not in refused)
            audience = msgspec.structs.replace(each, recipients=recipients)
            if recipients and (mailing := mailer.make(name, audience, period)):
                refusals = send([mailing.message], request.settings.email, request.content)
                refused |= {mailbox_of(refusal.recipient) for refusal in refusals}
                served |= dict.fromkeys(set(map(mailbox_of, recipients)) - refused, as_of)
                state.save(key, served)
                yield mailing, refusals


def _digests_owed(audience: RecipientList, served: Served, today: date) -> list[Owed]:
    """Returns them in the order of their periods, each for those who lack it."""
    lacking: dict[date, list[str]] = {}
    for recipient in audience.recipients:
        for day in _days_owed(audience.period, served.get(mailbox_of(recipient)), today):
            lacking.setdefault(day, []).append(recipient)
    owed = (Owed(named(audience.period, day), day, own) for day, own in sorted(lacking.items()))
    return [each if each.as_of == today else each._replace(period=_sent_late(each.period)) for each in owed]


def _days_owed(spelling: str, served: date | None, today: date) -> list[date]:
    """Returns the as-of days whose digests a recipient lacks.

    A missed night's period is owed unless a later digest covers its last day, as a rolling one does.
    """
    if served is None:
        return [today]
    owed: list[date] = []
    had = named(spelling, served).last
    for day in (today - timedelta(back) for back in range(min((today - served).days, MOST_DAYS))):
        last = named(spelling, day).last
        if last > had and (not owed or last < named(spelling, owed[-1]).first):
            owed.append(day)
    return owed


def _sent_late(period: Period) -> Period:
    """Names a period by its dates, since by now links by its usual name would lead to other days."""
    return replace(period, name=f"{period.first}-to-{period.last}", title="Sent late")
