"""A backup script's log: a line of JSON for each backup."""

from collections.abc import Iterator

import msgspec

from generator.reading.json_records import read_json
from generator.reading.scan import Scan
from generator.records.backups import Backup
from generator.sources.source import Format, Source


class Line(msgspec.Struct):
    date: str
    database: str
    megabytes: int


def read_backups(scan: Scan) -> Iterator[Backup]:
    def as_backup(line: Line) -> Backup:
        day = scan.times.day(line.date, "date")
        scan.record_days(day)
        return Backup(day, line.database, line.megabytes)

    return read_json(scan, msgspec.json.Decoder(Line), as_backup)


SOURCE = Source([Format("backups", read_backups)])
