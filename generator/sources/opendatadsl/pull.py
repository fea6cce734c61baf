"""OpenDataDSL: the groups, and each day's reports and corrections logs."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any
from urllib.parse import quote

import msgspec

from generator.pulling.logins import opendatadsl_login
from generator.pulling.puller import Puller
from generator.pulling.remotes import Remote
from generator.pulling.session import Failure, NotFound, Session, parse
from generator.pulling.writer import Listed, Record, name_part
from generator.settings import Settings
from generator.wording import plural

PAGE_SIZE = 100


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
    return [Remote("OpenDataDSL", platform.url, opendatadsl_login, pull_opendatadsl, headers)]


def pull_opendatadsl(puller: Puller) -> None:
    reports: list[str] = []
    with puller.attempt("The list of reports"):
        reports = sorted(
            report.id
            for report in _read_list(puller.session, "reportconfig/v1/private", ReportConfiguration)
            if report.category == "Integration" and report.id.startswith("INTEGRATION_")
        )
        if not reports:
            puller.outcome.notes.append("This login sees no integration reports. Check its rights and the environment.")
    with puller.attempt("groups.json"):
        groups = [group for group in _read_list(puller.session, "group/v1", Group) if group.integration]
        puller.outcome.changes.append(puller.writer.save_list(puller.writer.content / "groups.json", groups))

    # Day by day, so that one broken report does not look like an outage.
    wanted = [ReportDay(report, date.fromordinal(day)) for day in puller.request.periods[0].days for report in reports]
    puller.for_each(wanted, lambda report_day: _pull_day(puller, report_day))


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


def _pull_day(puller: Puller, wanted: ReportDay) -> None:
    try:
        reply = puller.session.get(f"report/v1/private/{quote(wanted.report, safe='')}:{wanted.day}")
    except NotFound:
        return
    record = parse(reply, dict[str, Any], empty={})
    if not record:
        return
    data = record.get("data")
    # The vendor's documentation has both spellings.
    error = puller.session.quote(str(record.get("errorMessage") or record.get("ErrorMessage") or ""))
    ondate = record.get("ondate") or (data.get("ondate") if isinstance(data, dict) else None)
    if not ondate:
        raise Failure(f"the reply is not a report ({error or 'it has no ondate'}). Open the report on the platform.")
    if not str(ondate).startswith(str(wanted.day)):
        return  # Another day's record, given in place of one that does not exist.

    path = puller.writer.content / wanted.file
    is_broken = bool(error) or not data
    # A broken record never displaces a stored one. Alone it is kept, so that the site does not show "no report".
    if not (is_broken and path.exists()):
        puller.outcome.changes.append(puller.writer.save(path, reply.content))
    if is_broken:
        raise Failure(f"the platform could not make this report ({error or 'it has no data'}). Open it there.")
