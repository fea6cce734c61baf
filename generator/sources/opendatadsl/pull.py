"""OpenDataDSL: the groups, and each day's reports and corrections logs."""

from calendar import SATURDAY
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote
from zoneinfo import ZoneInfo

import msgspec

from generator.errors import UsageError
from generator.oauth import Application
from generator.periods import Day
from generator.pulling.logins import Login, application_login, basic_login, bearer_login, read_variable
from generator.pulling.puller import Puller
from generator.pulling.remotes import Remote
from generator.pulling.session import Failure, NotFound, Session, parse
from generator.pulling.writer import Listed, Record, name_part
from generator.reading.problems import BadRecord, Unreadable
from generator.reading.times import Times
from generator.settings import Settings
from generator.settings.pull import OpenDataDsl
from generator.sources.opendatadsl.stored import unwrapped
from generator.wording import excerpt, plural

PAGE_SIZE = 100
REASON_HEADER = "x-odsl-error"
SCOPE = "api://opendatadsl/.default"


class CorrectionSettings(msgspec.Struct, omit_defaults=True):
    mode: str | None = None


class Integration(msgspec.Struct, omit_defaults=True, rename="camel"):
    system_id: str | None = None
    system: str | None = None
    report: str | None = None
    calendar: str | None = None
    corrections: CorrectionSettings | None = None


class Group(Listed):
    integration: Integration | None = None


class ReportConfiguration(Listed):
    category: str | None = None


@dataclass(frozen=True)
class ReportDay:
    report: str
    day: date

    def __str__(self) -> str:
        return f"{self.report}:{self.day}"

    @property
    def file(self) -> Path:
        folder = "corrections" if self.report.startswith("INTEGRATION_CORRECTIONS_") else "deliveries"
        return Path(folder, f"{name_part(self.report)}_{self.day}.json")


def remotes(settings: Settings) -> list[Remote]:
    if not (platform := settings.pull.opendatadsl):
        return []
    headers = {"x-odsl-environment": platform.environment} if platform.environment else {}
    login = partial(_read_login, platform, settings.pull.timeout_seconds)
    return [Remote("OpenDataDSL", platform.url, login, pull_opendatadsl, headers, REASON_HEADER)]


def _read_login(platform: OpenDataDsl, timeout_seconds: float) -> Login:
    if platform.oauth:
        table = "pull.opendatadsl.oauth"
        return application_login(
            Application.from_environment(platform.oauth, table, "ODSL_CLIENT_SECRET", SCOPE, timeout_seconds)
        )
    email, key = read_variable("ODSL_EMAIL"), read_variable("ODSL_API_KEY")
    if email and key:
        return basic_login("ODSL_EMAIL and ODSL_API_KEY", email, key)
    if read_variable("ODSL_TOKEN"):
        return replace(bearer_login("ODSL_TOKEN"), variables="ODSL_TOKEN, which lasts only about an hour")
    raise UsageError(
        "There is no login. Set both ODSL_EMAIL and ODSL_API_KEY, or set ODSL_TOKEN, or add [pull.opendatadsl.oauth]."
    )


def pull_opendatadsl(puller: Puller) -> None:
    reports: list[str] = []
    with puller.attempt("The list of reports"):
        reports = sorted(
            report.id
            for report in _read_list(puller.session, "reportconfig/v1/private", ReportConfiguration)
            if report.category == "Integration" and report.id.startswith("INTEGRATION_")
        )
        if not reports:
            raise Failure("this login sees no integration reports. Check its rights and the environment.")
    with puller.attempt("groups.json"):
        groups = [group for group in _read_list(puller.session, "group/v1", Group) if group.integration]
        puller.outcome.changes.append(puller.writer.save_list(puller.writer.content / "groups.json", groups))

    # Day by day, so that one broken report does not look like an outage.
    wanted = [ReportDay(report, date.fromordinal(day)) for day in puller.request.periods[0].days for report in reports]
    absent: dict[ReportDay, str] = {}

    def pull(report_day: ReportDay) -> None:
        if answer := _pull_day(puller, report_day):
            absent[report_day] = answer

    puller.for_each(wanted, pull)
    _tell_what_is_absent(puller, wanted, absent)


def _tell_what_is_absent(puller: Puller, wanted: list[ReportDay], absent: dict[ReportDay, str]) -> None:
    """Notes the reports that were there for none of their days.

    A day with no report is ordinary, and looks just like one that the login may not read. Many such are not.
    """
    given = {each.report for each in wanted if each not in absent}
    lost = {each.report: each for each in wanted if each.report not in given and _is_stored(puller, each)}
    if given:
        puller.outcome.notes += [
            f"{report} is stored for this period, but is now there for none of its days: {absent[lost[report]]}."
            for report in sorted(lost)
        ]
    elif wanted:
        lack = f"Of {plural(len(wanted), 'report')} asked for, none was there: {absent[wanted[0]]}."
        if lost or any(each.day.weekday() < SATURDAY and each.day < puller.request.as_of for each in wanted):
            puller.outcome.problems.append(f"{lack} Check the period, the environment, and this login's rights.")
        else:
            puller.outcome.notes.append(lack)


def _is_stored(puller: Puller, report_day: ReportDay) -> bool:
    return (puller.writer.content / report_day.file).exists()


def _read_list(session: Session, path: str, shape: type[Record]) -> list[Record]:
    records: dict[str, Record] = {}
    while True:
        reply = session.get(path, _limit=PAGE_SIZE, _skip=len(records))
        page = parse(reply, list[shape], empty=[])  # type: ignore[valid-type]
        before = len(records)
        records |= {record.id: record for record in page}  # type: ignore[attr-defined]
        stated = reply.headers.get("x-total-count", "")
        total = int(stated) if stated.isdecimal() else None
        if (not page) if total is None else len(records) >= total:
            return list(records.values())
        if len(records) == before:
            raise Failure(f"the list broke off after {plural(before, 'record')}. Pull again later.")


def _pull_day(puller: Puller, wanted: ReportDay) -> str:
    """Stores one day's report. If there is none, returns what the platform answered instead."""
    try:
        reply = puller.session.get(f"report/v1/private/{quote(wanted.report, safe='')}:{wanted.day}")
    except NotFound as absence:
        return absence.answer
    record = parse(reply, dict[str, Any], empty={})
    if not record:
        # The header of a reply that is empty may still say that something went wrong.
        if reason := reply.headers.get(REASON_HEADER):
            raise Failure(f"the reply is empty ({puller.session.quote(reason)}). Open the report on the platform.")
        return "the reply was empty"
    data = record.get("data")
    # The vendor's documentation has both spellings.
    error = puller.session.quote(str(record.get("errorMessage") or record.get("ErrorMessage") or ""))
    ondate = unwrapped(record.get("ondate") or (data.get("ondate") if isinstance(data, dict) else None))
    if not ondate:
        raise Failure(f"the reply is not a report ({error or 'it has no ondate'}). Open the report on the platform.")
    if _day_of(ondate) != wanted.day.toordinal():
        return "the reply was the record of another day"

    path = puller.writer.content / wanted.file
    is_broken = bool(error) or not data
    # A broken record never displaces a stored one. Alone it is kept, so that the site does not show "no report".
    if not (is_broken and path.exists()):
        puller.outcome.changes.append(puller.writer.save(path, reply.content))
    if is_broken:
        raise Failure(f"the platform could not make this report ({error or 'it has no data'}). Open it there.")
    return ""


def _day_of(ondate: object) -> Day:
    """Reads a reply's ondate.

    A date that cannot be read is a failure, since taking it for another day's would drop the report in silence.
    """
    times = Times(ZoneInfo("UTC"), None)
    try:
        if isinstance(ondate, int | float):
            return times.day_of(times.instant(ondate, "ondate") or 0)
        return times.day(str(ondate), "ondate")
    except (BadRecord, Unreadable):
        raise Failure(
            f"its ondate {excerpt(str(ondate), 40)!r} is not a date. Open the report on the platform."
        ) from None
