"""Dates and times as platforms, people and spreadsheets write them."""

import re
from collections.abc import Callable, Iterable
from datetime import date, datetime, time
from functools import lru_cache
from typing import Literal
from zoneinfo import ZoneInfo

from generator.periods import FIRST_YEAR, LAST_YEAR, MONTHS, Day
from generator.reading.problems import BadRecord, Doubt, Unreadable
from generator.wording import excerpt, local

Order = Literal["dmy", "mdy"]

EARLIEST_INSTANT = (FIRST_YEAR - 1970) * 365 * 86_400_000
LATEST_INSTANT = (LAST_YEAR - 1970) * 365 * 86_400_000

_CLOCK = re.compile(
    r"(?:^|[T ,]+)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)? ?([AP]M)? ?(?:(Z|UTC|GMT)?([+-]\d\d(?::?\d\d)?)?)"
    r"(?:\[[\w/+-]+\])?$",
    re.ASCII | re.IGNORECASE,
)
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})", re.ASCII)
_YEAR_LAST = re.compile(r"(\d{1,2})[-/.] ?(\d{1,2})[-/.] ?(\d{4}|\d\d)\b", re.ASCII)
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +", re.IGNORECASE)
_DAY_MONTH = re.compile(r"(?P<day>\d{1,2})(st|nd|rd|th|\.)?[- /]?(?P<month>[a-z]{3,9})[-., /]*(?P<year>\d{4}|\d\d)")
_MONTH_DAY = re.compile(r"(?P<month>[a-z]{3,9})[-. /]+(?P<day>\d{1,2})(st|nd|rd|th)?[-, /]+(?P<year>\d{4}|\d\d)")
_DOTTED_CLOCK = re.compile(r"-\d\d[T ]\d\d(:\d\d)?\.")
"""Python would take 08.30 for three tenths of a second past eight."""
_SERIAL_NUMBER = re.compile(r"[3-6]\d{4}([.,]\d+)?")
_CLOCK_WITHOUT_COLONS = re.compile(r"(?:(?<=\d) |(?<=^\d{4}-\d\d-\d\d)[_T-])(\d\d)([.-])(\d\d)\2(\d\d)(?!\d)")
"""As Oracle and Db2 write it, and scripts that also name files by it."""
_ZONE_NAME = re.compile(r"(.*:\d\d.*) ((?!GMT)[A-Z]{2,3}T|MSK|(?<=[+-]\d{4} )[A-Z]{3})")
_UNIX_DATE = re.compile(r"(\w{3} \w{3} \d\d?) (\d\d:\d\d:\d\d(?: \S+)?) (\d{4})")
_COMPACT = re.compile(r"(20\d{6})[ _-]?(\d{6})")
_SINCE_1970 = re.compile(r"(?:/Date\()?(\d{10}|\d{13}|\d{16}|\d{19})(\.\d+)?(?:(?:[+-]\d{4})?\)/)?", re.ASCII)
"""Seconds, or milli-, micro- or nanoseconds. Their lengths tell them apart from 2001 on."""
_OLDEST_SHORT_YEAR = 2020
"""`26/11/04` is more likely year first than a day of 2004, on which its row would vanish."""
_LONGEST = 80
_HALF_DAY = 12 * 3_600_000


class Times:
    """Reads the dates and times of one file. Instants are milliseconds since 1970."""

    def __init__(self, zone: ZoneInfo, order: Order | None) -> None:
        self.zone, self._order = zone, order
        self.written_in = zone
        """The zone of times that name none."""
        self.time_format = ""
        """A pattern for `strptime`, which is tried before the usual forms."""
        self.all_dates: Callable[[], Iterable[str]] = tuple
        """Every date in the file. Asked for only if one like 03/11/2026 turns up, to settle their order."""
        self._days: dict[str, Day] = {}

    def day(self, text: str, field: str) -> Day:
        """Reads the date as it is written: a time or zone after it changes nothing."""
        if text not in self._days:
            self._days[text] = self._read(text, field, "date").toordinal()
        return self._days[text]

    def instant(self, value: str | float | None, field: str, on: Day | None = None) -> int | None:
        """Reads a time, or returns None for a blank. A time of day alone is on the day `on`."""
        if value is None or (isinstance(value, str) and not value.strip()):
            return None
        if isinstance(value, str) and not self.time_format and (instant := _standard_instant(value)):
            return instant
        if not isinstance(value, str) or (len(value) == 13 and value.isdecimal()):
            if not EARLIEST_INSTANT <= (int(value) if isinstance(value, str) else value) <= LATEST_INSTANT:
                raise _not_a("time", field, str(value).removesuffix(".0"))
            return round(float(value))
        when = self._read(value, field, "time", on)
        return round((when if when.tzinfo else when.replace(tzinfo=self.written_in)).timestamp() * 1000)

    def day_in_table(self, text: str, field: str) -> Day:
        """Reads a date as `day` does, and also a count since 1970. pandas writes a date as its midnight in UTC."""
        if not _SINCE_1970.fullmatch(text) or (instant := self.instant_in_table(text, field)) is None:
            return self.day(text, field)
        return local(instant, self.written_in if instant % 86_400_000 else ZoneInfo("UTC")).toordinal()

    def instant_in_table(self, text: str, field: str, on: Day | None = None) -> int | None:
        """Reads a time as `instant` does, and also a count since 1970 in whichever unit a script used."""
        if (found := _SINCE_1970.fullmatch(text)) and not self._by_format(text, on):
            milliseconds: float = float(found[1] + (found[2] or "")) * 10 ** (13 - len(found[1]))
            if milliseconds <= LATEST_INSTANT:
                return round(milliseconds)
        return self.instant(text, field, on)

    def day_of(self, instant: float) -> Day:
        day, end = _day_and_its_end(instant // _HALF_DAY, self.zone)
        return day if instant < end else day + 1

    def _read(self, text: str, field: str, noun: str, on: Day | None = None) -> datetime:
        try:
            when = self._by_format(text, on) or self._by_form(text, on)
            if not FIRST_YEAR <= when.year <= LAST_YEAR:
                raise ValueError(text)
        except ValueError:
            raise _not_a(noun, field, text) from None
        return when

    def _by_format(self, text: str, on: Day | None) -> datetime | None:
        if not self.time_format:
            return None
        if self.time_format.endswith(" %H%M%S"):  # Stored as a number, 01:30:05 has lost its first zero.
            text = re.sub(r"(?<= )\d{1,5}$", lambda found: found[0].zfill(6), text)
        try:
            when = datetime.strptime(text[:_LONGEST], self.time_format)  # noqa: DTZ007
        except ValueError:
            return None
        is_time_of_day = when.date() == date(1900, 1, 1)
        return datetime.combine(date.fromordinal(on), when.timetz()) if on and is_time_of_day else when

    def _by_form(self, text: str, on: Day | None) -> datetime:
        if not ("." in text and _DOTTED_CLOCK.search(text)):
            try:
                return datetime.fromisoformat(_COMPACT.sub(r"\1T\2", text) if text[:8].isdecimal() else text)
            except ValueError:
                pass
        text = _CLOCK_WITHOUT_COLONS.sub(r" \1:\3:\4", " ".join(text[:_LONGEST].split()))
        text = _UNIX_DATE.sub(r"\1 \3 \2", text)
        if named := _ZONE_NAME.fullmatch(text):
            return self._in_zone_named(self._loosely(named[1], on), named[2])
        return self._loosely(text, on)

    def _in_zone_named(self, when: datetime, name: str) -> datetime:
        """Takes a name such as CST only if the file's zone has it, since several zones share one."""
        if when.tzinfo:
            return when
        for fold in (0, 1):
            if (placed := when.replace(tzinfo=self.written_in, fold=fold)).tzname() == name:
                return placed
        raise BadRecord(
            f"The time is in {name}, which {self.written_in.key} is not on that day. Name its zone with `timezone` "
            "under [[tables]] in site.toml."
        )

    def _loosely(self, text: str, on: Day | None) -> datetime:
        found = _CLOCK.search(text)
        if not found:
            return datetime.combine(self._date(text), time())
        hour, minute, second, fraction, half, utc, offset = found.groups("")
        if half and not 1 <= int(hour) <= 12:
            raise ValueError(text)
        hours = int(hour) % 12 if half else int(hour)
        if half.upper() == "PM":
            hours += 12
        of_day = time.fromisoformat(f"{hours:02}:{minute}:{second or '00'}.{fraction or 0}{offset or (utc and 'Z')}")
        written = text[: found.start()]
        return datetime.combine(date.fromordinal(on) if on and not written else self._date(written), of_day)

    def _date(self, text: str) -> date:
        text = _WEEKDAY.sub("", text).lower()
        if found := _YEAR_FIRST.fullmatch(text):
            return date(*map(int, found.groups()))
        if found := _YEAR_LAST.fullmatch(text):
            first, second, year = map(int, found.groups())
            if len(found[1]) == len(found[3]) == 2 and second <= 12 and year <= 31:
                self._require_year_last(text, _full_year(first), _full_year(year))
            day, month = (first, second) if first == second or self._settled_order(text) == "dmy" else (second, first)
            return date(_full_year(year), month, day)
        if found := _DAY_MONTH.fullmatch(text) or _MONTH_DAY.fullmatch(text):
            months = [number for number, name in enumerate(MONTHS, 1) if name.lower().startswith(found["month"])]
            if months:
                return date(_full_year(int(found["year"])), months[0], int(found["day"]))
        raise ValueError(text)

    def _require_year_last(self, text: str, year_if_first: int, year_if_last: int) -> None:
        is_like_iso = "-" in text and self._order is None
        if is_like_iso or year_if_last < _OLDEST_SHORT_YEAR <= year_if_first:
            raise Doubt(
                f"The date {text!r} could have its year first or last. Write the year in full, or set time_format "
                "under [[tables]] in site.toml."
            )

    def _settled_order(self, text: str) -> Order:
        if self._order is None:
            dates = [found for each in (text, *self.all_dates()) if (found := _YEAR_LAST.match(each.strip()))]
            day_first, month_first = (any(12 < int(found[part]) <= 31 for found in dates) for part in (1, 2))
            if day_first == month_first:
                raise Unreadable(
                    f"Dates like {text} could be day first or month first. "
                    'Set date_order = "dmy" or "mdy" in site.toml.'
                )
            self._order = "mdy" if month_first else "dmy"
        return self._order


def _standard_instant(text: str) -> int | None:
    """Reads a time with seconds and a zone, as platforms write millions of them. Returns None for any other text."""
    if text[4:17:3] != "--T::":
        return None
    try:
        when = datetime.fromisoformat(text)
    except ValueError:
        return None
    return round(when.timestamp() * 1000) if when.tzinfo and FIRST_YEAR <= when.year <= LAST_YEAR else None


@lru_cache(maxsize=1 << 12)
def _day_and_its_end(half_day: float, zone: ZoneInfo) -> tuple[Day, int]:
    """Returns the day on which twelve hours begin, and when that day ends. They hold one midnight at most."""
    day = local(half_day * _HALF_DAY, zone).toordinal()
    return day, midnight(day + 1, zone)


def _not_a(noun: str, field: str, text: str) -> BadRecord:
    example = "2026-11-03" if noun == "date" else "2026-11-03T08:30:00Z"
    remedy = f"Write it as {example}"
    if _SERIAL_NUMBER.fullmatch(text):  # Spreadsheets count from 1900 or from 1904, and the number does not say which.
        remedy = f"It looks like a spreadsheet's serial number: format the column as {noun}s, and save it again"
    elif text.replace(".", "", 1).isdigit() and noun == "time":
        remedy = f"Write it in milliseconds since 1970, or as {example}"
    elif _CLOCK.match(text) and noun == "time":
        remedy = f"It has no day: add a column `date`, or write it as {example}"
    elif _YEAR_LAST.match(text):
        remedy = f"Check date_order in site.toml, or write it as {example}"
    return BadRecord(f"{field} {excerpt(text, 40)!r} is not a {noun}. {remedy}.")


def _full_year(year: int) -> int:
    return year + 2000 if year < 100 else year


def midnight(day: Day, zone: ZoneInfo) -> int:
    """Returns the instant at which a day starts."""
    return round(datetime.combine(date.fromordinal(day), time(), zone).timestamp() * 1000)


def minutes_into(day: Day, instant: float, zone: ZoneInfo) -> int:
    """Returns the minutes from the midnight that starts `day` to an instant, by the clock on the wall."""
    when = local(instant, zone)
    return (when.toordinal() - day) * 24 * 60 + when.hour * 60 + when.minute


def days_in_name(name: str) -> list[Day]:
    """Returns the dates in a file's own name, without its folders."""
    days = []
    for written in re.findall(r"(?<!\d)(?:19|20)\d\d-\d\d-\d\d(?!\d)", name.rpartition("/")[2]):
        try:
            days.append(date.fromisoformat(written).toordinal())
        except ValueError:
            continue
    return days
