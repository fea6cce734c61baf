"""The keys of site.toml."""

from datetime import date
from typing import Literal
from zoneinfo import ZoneInfo

from generator.periods import DEFAULT_PERIODS
from generator.settings.email import Email
from generator.settings.expect import Expectation
from generator.settings.masking import Masking
from generator.settings.notify import Destination
from generator.settings.pull import Pull
from generator.settings.table import Count, Percent, SettingsTable, require_web_addresses
from generator.settings.tables import TableRules


class SystemTargets(SettingsTable, frozen=True):
    min_sent_percent: Percent | None = None
    min_on_time_percent: Percent | None = None
    max_cutoff_missed: Count | None = None
    max_silent_days: Count | None = None
    max_corrections_waiting: Count | None = None
    max_corrections_failed: Count | None = None


class Targets(SystemTargets, frozen=True):
    # On by default, because a day with no report lowers no share.
    max_silent_days: Count | None = 0
    max_event_errors: Count | None = None
    max_event_error_percent: Percent | None = None
    min_complete_percent: Percent | None = None
    max_executions_failed: Count | None = None
    max_executions_stuck: Count | None = None
    max_missed_runs: Count | None = None


class System(SettingsTable, frozen=True):
    holidays: tuple[date, ...] = ()
    owner: str = ""
    targets: SystemTargets = SystemTargets()


class Deliveries(SettingsTable, frozen=True):
    max_items: Count = 500_000


class Corrections(SettingsTable, frozen=True):
    fields: dict[
        Literal[
            "group", "updated", "datasets", "entries", "day", "key", "id",
            "ondate", "change", "changes", "received", "status", "sent", "message",
        ],
        str,
    ] = {}  # fmt: skip
    """Our name for a field, and the name that the logs use."""
    statuses: dict[str, str] = {}
    """A status as the logs spell it, and ours."""
    approve_url: str = ""

    def __post_init__(self) -> None:
        require_web_addresses(self, "approve_url")


class FlowEvents(SettingsTable, frozen=True):
    region: Literal["us", "eu", "au", "ca"] = "us"
    max_events: Count = 1_000_000


class Executions(SettingsTable, frozen=True):
    triggers: dict[str, str] = {}
    stuck_after_minutes: Count = 60
    execution_url: str = ""
    rerun_url: str = ""
    process_url: str = ""
    logic_url: str = ""

    def __post_init__(self) -> None:
        require_web_addresses(self, "execution_url", "rerun_url", "process_url", "logic_url")


class Settings(SettingsTable, frozen=True):
    title: str = "Tallybook"
    timezone: str = "UTC"
    as_of: date | None = None
    periods: tuple[str, ...] = DEFAULT_PERIODS
    date_order: Literal["dmy", "mdy"] | None = None
    holidays: tuple[date, ...] = ()
    ignore: tuple[str, ...] = ()
    show_payloads: bool = False
    theme: str = ""
    base_url: str = ""
    systems: dict[str, System] = {}
    expect: tuple[Expectation, ...] = ()
    targets: Targets = Targets()
    deliveries: Deliveries = Deliveries()
    corrections: Corrections = Corrections()
    flow_events: FlowEvents = FlowEvents()
    executions: Executions = Executions()
    tables: tuple[TableRules, ...] = ()
    masking: Masking = Masking()
    email: Email = Email()
    notify: dict[str, Destination] = {}
    pull: Pull = Pull()

    def __post_init__(self) -> None:
        require_web_addresses(self, "base_url")
        if not self.periods:
            raise ValueError("periods must name at least one period")
        try:
            ZoneInfo(self.timezone)
        except (KeyError, ValueError, OSError):
            raise ValueError(f"timezone {self.timezone!r} is unknown; use a name such as 'Europe/London'") from None

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    def job_named(self, name: str) -> str:
        """Returns a job's name of today, which `was` in [[expect]] may have changed."""
        renamed = (each for each in self.expect if each.job and each.was)
        return next((each.job for each in renamed if each.was.casefold() == name.casefold()), name)

    def system_named(self, name: str) -> str:
        """Returns a system's name of today, which `was` in [[expect]] may have changed."""
        renamed = (each for each in self.expect if each.system and each.was and not each.report)
        return next((each.system for each in renamed if each.was.casefold() == name.casefold()), name)

    def of_system(self, name: str) -> System:
        return next((own for key, own in self.systems.items() if key.casefold() == name.casefold()), System())
