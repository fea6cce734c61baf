"""The sample's calendar, and the forms in which its records are stored."""

import csv
import gzip
import io
import json
from collections import defaultdict
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

ZONE = ZoneInfo("Europe/London")
FIRST, AS_OF = date(2026, 7, 27), date(2026, 11, 5)
BANK_HOLIDAY = date(2026, 8, 31)
PACKED_BEFORE = date(2026, 10, 1)
DAYS = [FIRST + timedelta(n) for n in range((AS_OF - FIRST).days + 1)]
WORKING_DAYS = [day for day in DAYS if day.weekday() < 5 and day != BANK_HOLIDAY]


def at(day, clock="00:00"):
    return datetime.combine(day, time.fromisoformat(clock), ZONE).astimezone(UTC)


def later(rng, moment, most_minutes):
    """Mostly soon after `moment`, now and then much later, as real jobs finish."""
    return moment + timedelta(seconds=int(most_minutes * 60 * rng.random() * rng.random()))


def stamp(moment, precision="seconds"):
    return moment.isoformat(timespec=precision).replace("+00:00", "Z")


def wrapped(name, day, data):
    return {"_id": f"{name}:{day}", "ondate": str(day), "data": data}


def as_json(value):
    return (json.dumps(value, indent=1, ensure_ascii=False) + "\n").encode()


def as_csv(rows, columns=None):
    text = io.StringIO()
    writer = csv.DictWriter(text, columns or list(rows[0]), extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()


def packed_if_old(path, data, day):
    return (f"{path}.gz", gzip.compress(data, mtime=0)) if day < PACKED_BEFORE else (path, data)


def monthly_json_lines(prefix, dated_records):
    months = defaultdict(str)
    for day, record in dated_records:
        months[day.replace(day=1)] += json.dumps(record, ensure_ascii=False) + "\n"
    for month, lines in months.items():
        yield packed_if_old(f"{prefix}{month:%Y-%m}.jsonl", lines.encode(), month)
