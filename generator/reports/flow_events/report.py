"""The flow events report: a store of events for each environment, reduced to daily facts."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from generator.periods import Period
from generator.reading.problems import NO_SYSTEM, Problem
from generator.reading.reader import ReadFile, days_spanned
from generator.records.downloads import RECORD_SUFFIX, Download
from generator.records.events import EventRows
from generator.records.flows import Names, Resource
from generator.reports.flow_events import FlowEventsSettings
from generator.reports.flow_events.days import FLOW, flow_days
from generator.reports.flow_events.facts import DayLine, Facts, reduce_slice
from generator.reports.flow_events.figures import Figures
from generator.reports.flow_events.pieces import Piece, set_aside
from generator.reports.flow_events.retention import Retention
from generator.reports.flow_events.section import FlowEventsSection
from generator.reports.flow_events.store import PRODUCTION, EventStore, StoredReport
from generator.reports.flow_events.tables import TABLES
from generator.reports.parts import Ledger
from generator.reports.report import Context, Report
from generator.reports.spill import Spill
from generator.reports.watch.watchlist import Watchlist
from generator.workers import spread

Record = Piece | Download | Resource


class FlowEvents(Report[Record]):
    folder = "flow-events"
    title = "Flow events"
    noun = "event reports"
    how_to_fill = (
        "Save the downloaded CSV files in the content folder's flow-events/production/, or run tallybook pull."
    )
    tables = TABLES
    name_slack = 3
    about = (
        "An event is one record passing one step of a flow. Environments are never mixed, and only production counts "
        "towards the verdict and the targets. An ignored record did not fail.",
        "Downloads may overlap, and their rows have no id. Equal rows in one download are separate events; across "
        "downloads, a row counts as often as the download that has it most often.",
        "A day is covered if records of completed downloads span it for every flow. A download with no record is "
        "presumed to cover its flows from the day of its first event to that of its last.",
        "Trace a record searches all the events that this site holds, whatever the period, with no network.",
    )

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._spill = Spill()
        self.line = DayLine(self.wanted_days, self.settings.zone)
        self.stores: dict[str, EventStore] = {}

    def keep(self, records: Iterable[EventRows | Download | Resource]) -> Iterable[Record]:
        wanted = self.line.instants(self.wanted_days)
        return (set_aside(each, wanted, self._spill) if isinstance(each, EventRows) else each for each in records)

    def combine(self, files: Sequence[ReadFile[Record]]) -> Iterable[Problem]:
        by_environment: dict[str, list[ReadFile[Record]]] = {PRODUCTION: []}
        for file in files:
            _, environment, *rest = file.file.name.split("/")
            by_environment.setdefault(environment.lower() if rest else PRODUCTION, []).append(file)
        problems: list[Problem] = []
        for environment, own in by_environment.items():
            reports = list(self._stored_reports(own, problems))
            resources = (record for file in own for record in file.records if isinstance(record, Resource))
            names = Names(resources, (flow for report in reports for flow in report.named_flows))
            keeps_records = any(file.file.name.endswith(RECORD_SUFFIX) for file in own)
            self.stores[environment] = EventStore(
                environment, names, reports, self._spill, days_spanned(own), keeps_records
            )
        return problems

    def sections(self, period: Period, system: str | None) -> list[FlowEventsSection]:
        look_back = range(max(self.window(period).start, self.wanted_days.start), period.days.stop)
        return [
            FlowEventsSection(self, period, Figures(facts, period.days, look_back), self._retention, self._watchlist)
            for facts in self._facts.values()
        ]

    def ledgers(self) -> list[Ledger]:
        # With no events there is still an index, so that the search can say so.
        return list(self._retention.ledgers()) or [Ledger("events", lambda: iter(()))]

    @cached_property
    def _watchlist(self) -> Watchlist:
        """The flows of production, on the days that were read."""
        facts = self._facts[PRODUCTION]
        name = facts.store.names.flow
        return Watchlist(self.context, FLOW, flow_days(facts), names=lambda keys: {key: name(key[1]) for key in keys})

    @cached_property
    def _facts(self) -> dict[str, Facts]:
        instants = self.line.instants(self.wanted_days)
        work = [(store, part) for store in self.stores.values() for part in store.slices(instants)]
        reduced = spread("Counting events", lambda job: reduce_slice(job[0], self.line, job[1]), work, fewest=2)
        return {
            environment: Facts(
                store,
                self.line,
                [r for job, r in zip(work, reduced, strict=True) if r and job[0] is store],
                self.context.event_platform,
            )
            for environment, store in self.stores.items()
        }

    @cached_property
    def _retention(self) -> Retention:
        return Retention(
            self._facts,
            self.context.days,
            self.settings.table(FlowEventsSettings).max_events,
            self.context.event_platform,
        )

    def _stored_reports(self, files: Sequence[ReadFile[Record]], problems: list[Problem]) -> Iterator[StoredReport]:
        """Yields each file of events with the record of its download, if it has one, and each record that has no such
        file.
        """
        names = {file.file.name for file in files}
        downloads: dict[str, Download] = {}
        for file in files:
            for download in (record for record in file.records if isinstance(record, Download)):
                if (events_file := f"{file.file.name.rpartition('/')[0]}/{download.file}") in names:
                    downloads[events_file] = download
                    continue
                if download.file:
                    reason = f"Its download, {download.file!r}, is not there. Restore that file, or remove this one."
                    problems.append(Problem(file.file.name, reason, days=file.days, system=NO_SYSTEM))
                yield StoredReport(file.file.name, file.sha256, [], download, download.is_whole and not download.file)
        for file in sorted(files, key=lambda file: (len(file.file.name), file.file.name)):
            pieces = [record for record in file.records if isinstance(record, Piece)]
            if (record := downloads.get(file.file.name)) or pieces:
                is_whole = not file.faults and (record is None or record.is_whole)
                yield StoredReport(file.file.name, file.sha256, pieces, record, is_whole)


REPORT = FlowEvents
