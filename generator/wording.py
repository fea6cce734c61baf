"""How figures, days and times read on a page. Nothing here depends on the machine's locale."""

import json
import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from functools import cache
from zoneinfo import ZoneInfo

from generator.masking import mask
from generator.periods import MONTHS, Day, stretches

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
NOTHING = "–"
LONGEST_SHOWN = 2000


def count(number: float) -> str:
    return f"{number:,.0f}"


def plural(number: float, one: str, many: str = "") -> str:
    return f"{count(number)} {one if number == 1 else many or one + 's'}"


def after_retries(retries: int) -> str:
    return "after one retry" if retries == 1 else f"after {plural(retries, 'retry', 'retries')}"


def percent_of(part: float, whole: float) -> float | None:
    return 100 * part / whole if whole else None


def rounded_percent(percent: float, digits: int) -> float:
    """Rounds a per cent, but never up to 100 or down to 0."""
    step = 10.0**-digits
    return percent if percent in (0, 100) else round(min(max(percent, step), 100 - step), digits)


def share(percent: float | None, digits: int = 1) -> str:
    if percent is None:
        return NOTHING
    return f"{rounded_percent(percent, digits):.{0 if percent in (0, 100) else digits}f}%"


@cache
def iso_day(day: Day) -> str:
    return date.fromordinal(day).isoformat()


def short_day(day: Day) -> str:
    when = date.fromordinal(day)
    return f"{when.day} {MONTHS[when.month - 1][:3]}"


@cache
def full_day(day: Day) -> str:
    return f"{short_day(day)} {date.fromordinal(day).year}"


def day_before(day: Day, last: Day) -> str:
    """Words a day for a sentence about a period that ends on `last`, with the year only where that is in doubt."""
    return full_day(day) if last - day > 300 else short_day(day)


def weekday(day: Day) -> int:
    """Returns a day's place in its week, where Monday is 0."""
    return (day - 1) % 7


def named_day(day: Day) -> str:
    return f"{WEEKDAYS[weekday(day)][:3]} {short_day(day)}"


def span(first: Day, last: Day) -> str:
    if first == last:
        return full_day(first)
    same_year = date.fromordinal(first).year == date.fromordinal(last).year
    return f"{short_day(first) if same_year else full_day(first)} to {full_day(last)}"


def span_of(days: Sequence[Day]) -> str:
    """Words the first and the last of these days, as in "3 Nov to 5 Nov 2026"."""
    return span(days[0], days[-1])


def spans(days: Iterable[Day]) -> list[str]:
    """Words each run of consecutive days."""
    return [span_of(stretch) for stretch in stretches(days)]


def local(instant: float, zone: ZoneInfo) -> datetime:
    """Returns an instant, in milliseconds since 1970, on a zone's clock."""
    return datetime.fromtimestamp(instant / 1000, zone)


def moment(when: datetime) -> str:
    return f"{full_day(when.toordinal())} {when.hour:02}:{when.minute:02}"


def clock(minutes: float) -> str:
    """Minutes after a day's midnight, which may fall on another day."""
    days, rest = divmod(round(minutes), 24 * 60)
    return f"{rest // 60:02}:{rest % 60:02}" + (f" ({days:+} d)" if days else "")


def duration(milliseconds: float | None) -> str:
    if milliseconds is None:
        return NOTHING
    if milliseconds < 0:
        return f"−{duration(-milliseconds)}"
    if round(milliseconds) < 1000:
        return f"{milliseconds:.0f} ms"
    if (seconds := round(milliseconds / 1000)) < 60:
        return f"{milliseconds / 1000:.1f} s"
    if seconds < 3600:
        return _two_units(seconds, 60, "min", "s")
    if (minutes := round(seconds / 60)) < 24 * 60:
        return _two_units(minutes, 60, "h", "min")
    return _two_units(round(minutes / 60), 24, "d", "h")


def _two_units(amount: int, per_large: int, large: str, small: str) -> str:
    whole, rest = divmod(amount, per_large)
    return f"{whole} {large} {rest} {small}" if rest else f"{whole} {large}"


def listing(names: Sequence[str], most: int = 3) -> str:
    """Lists the first few names, as in "a, b, c and 2 more"."""
    shown = list(names[:most])
    if len(names) > most:
        shown.append(f"{len(names) - most:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def full_listing(names: Sequence[str]) -> str:
    """Lists every one of the names, as in "a, b, c and d"."""
    return listing(names, len(names))


def natural_order(text: str) -> list[str]:
    """Returns a sort key that puts "Feed 2" before "Feed 10"."""
    return [part.rjust(20, "0") if part.isdecimal() else part for part in re.split(r"(\d+)", text.casefold())]


def excerpt(text: str, most: int = 140) -> str:
    """Fits input text into a sentence. It is masked first, since half a secret would not be recognised."""
    line = " ".join(mask(text).split())
    return line if len(line) <= most else line[: most - 1] + "…"


def inert_markdown(text: str) -> str:
    """Returns input text for one line of Markdown, in which it can start no link, tag, table cell or mention."""
    return re.sub(r"[\\`*_\[\]<>|~#&!@$]|:(?=//)|(?<=www)\.", r"\\\g<0>", " ".join(mask(text).split()))


def shortened(text: str) -> str:
    """Cuts text that would make a page unreadable, and says so. It is masked first, as for an excerpt."""
    if len(text) <= LONGEST_SHOWN or len(text := mask(text)) <= LONGEST_SHOWN:
        return text
    # The note takes the place of some of the text, so that shortening twice changes nothing.
    return f"{text[: LONGEST_SHOWN - 100]}… (shortened from {len(text):,} characters)"


def as_toml(value: object) -> str:
    """Writes a value as TOML.

    JSON's strings and arrays are TOML's too, once what a terminal would not show is escaped.
    """
    written = json.dumps(value, ensure_ascii=False)
    return "".join(each if each.isprintable() else f"\\U{ord(each):08x}" for each in written)
