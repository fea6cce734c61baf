"""The one shape to which every report reduces its records: a row for a subject and a day."""

from typing import NamedTuple

from generator.periods import Day


class SubjectDay(NamedTuple):
    """What one feed, job or flow did on one day. It depends on that day's records alone."""

    day: Day
    system: str
    """Empty for a job or a flow."""
    key: str
    """A feed's report, a job's name, or a flow's id."""
    expected: int
    """The items that were expected, the runs that were started, or the events."""
    good: int
    failed: int
    pending: int
    """Items that wait to be confirmed, or runs in progress. What is none of the three fell short in another way."""
    outcome: str
    """The counts in words, such as "96 of 100 sent, 4 failed"."""
    causes: str = ""
    """What went wrong, the main cause first, one on each line; at most a few."""
    began: int | None = None
    """When its first item was sent or its first run started. Instants are milliseconds since 1970."""
    ended: int | None = None
    """When its last item was sent or its last run ended."""
    stored: int | None = None
    """When the record was last written, which shows how long after its day it usually arrives."""
    took: int | None = None
    """The median duration of its runs, in milliseconds."""
    missed_cutoff: bool = False
    ended_well: bool = False
    """The day's last run was complete, so that an earlier failure of the day is over."""
    members: str = ""
    """A feed's items, sorted, one on each line: the group's id, the group's name and the item's id, between tabs."""
    absent: int = 0
    """Of the items that failed, those that only had no data, which is no fault on a holiday."""
    short_key: str = ""
    """A job's name without its namespace, if only a second-hand source tells of the day's runs."""
    alias: str = ""
    """What a second-hand source calls a job, if it tells of a run that the job's own platform has recorded."""

    @property
    def short(self) -> int:
        """How many did not go well."""
        return self.expected - self.good


class Stated(NamedTuple):
    """What a platform itself says of a subject. `[[expect]]` in site.toml overrides it."""

    system: str
    key: str
    schedule: str = ""
    """A cron line, or "none"; empty if it is not known or cannot be written so."""
    timezone: str = ""
    """Of the cron line, if that is not the site's."""
    is_paused: bool = False
    owner: str = ""
    by: str = "its platform"
    """Who says so, as it reads in a sentence."""
    until: Day | None = None
    """The last day before the platform stopped listing it."""
    first: Day | None = None
    """The day from which the platform would run it."""
    is_triggered: bool = False
    """It runs when something else has, so it owes nothing until it shows a rhythm."""
