"""The book: the figures of every period and system, from a content folder that has been read."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property
from typing import Any

import msgspec

from generator.masking import mask
from generator.periods import OPENING_PERIOD, Period, overlap
from generator.reading.discovery import Finder
from generator.reading.problems import Problem
from generator.reports.report import Context, Report, Section
from generator.service.accounts import Accounts
from generator.service.carried import CARRIED_FILE, Carried
from generator.service.damage import WITHHELD_FILE, Damage, damage_to, in_order
from generator.service.overview import Overview
from generator.service.summary import summary_of
from generator.settings import SETTINGS_FILE


class Book:
    def __init__(
        self,
        context: Context,
        reports: Sequence[Report[Any]],
        accounts: Accounts,
        ignored: Sequence[str],
        earlier_facts: Mapping[Report[Any], Sequence[Any]],
    ) -> None:
        self.context, self.request, self.settings = context, context.request, context.request.settings
        self.reports, self.system, self.sources = reports, accounts.system, accounts.used
        self.systems = [] if self.system else context.directory.systems
        """Those that get a view of their own."""
        self._ignored, self._earlier_facts = ignored, earlier_facts
        self.overview: Callable[[Period, str | None], Overview] = cache(self._overview)
        self.sections: Callable[[Period, str | None], list[Section]] = cache(self._sections)
        self._damage: Callable[[Period, str | None], Damage] = cache(self._find_damage)

    @property
    def opening_period(self) -> Period:
        periods = self.request.periods
        return next((period for period in periods if period.name == OPENING_PERIOD), periods[0])

    @property
    def ignored(self) -> list[str]:
        """Files passed over because of `ignore`. A one-system output names none, since they may be another's."""
        return [WITHHELD_FILE if self.system else name for name in sorted(set(self._ignored))]

    @property
    def input_folders(self) -> list[str]:
        return [report.folder for report in self.reports]

    @cached_property
    def inputs(self) -> list[str]:
        """Every file that the output depends on."""
        own = Finder(self.request.content, ())
        theme = own.files(self.settings.theme) if self.settings.theme else []
        names = {source.file for source in self.sources} | {
            file.name for file in own.files(SETTINGS_FILE) + own.files(CARRIED_FILE) + theme
        }
        faulty = {p.file for p in self.context.problems if not p.days or overlap(p.days, self._widest_window())}
        return sorted(names | faulty)

    def carried_history(self) -> bytes | None:
        """Returns what CARRIED_FILE must hold for `inputs` alone to give the same figures, if anything."""
        carried = Carried()
        for report, facts in self._earlier_facts.items():
            carried.add(report, facts, [each for each in self.context.problems if each.file not in self.inputs])
        return msgspec.json.encode(carried) + b"\n" if carried.folders else None

    def absences(self) -> list[str]:
        """Returns what is said of each report that has no data in the period that a site opens on."""
        sections = self.sections(self.opening_period, self.system)
        return [mask(section.absence) for section in sections if section.absence and section.drives_verdict]

    def summary(self, period: Period) -> Mapping[str, Any]:
        return summary_of(self.overview(period, self.system))

    def unreadable(self, period: Period | None = None, system: str | None = None) -> list[Problem]:
        """Returns what could change a figure, comparison or finding of a period (or any period) and a system."""
        periods = [period] if period else self.request.periods
        return in_order(each for one in periods for each in self._damage(one, system or self.system).counted)

    def damaged(self) -> list[Problem]:
        """Returns the other damage in the days that any period looks back on."""
        harmless = (each for period in self.request.periods for each in self._damage(period, self.system).harmless)
        return in_order(set(harmless) - set(self.unreadable()))

    def _find_damage(self, period: Period, system: str | None) -> Damage:
        return damage_to(period, system, self.sections(period, system), self.context)

    def _sections(self, period: Period, system: str | None) -> list[Section]:
        reports = (report for report in self.reports if report.has_systems or not system)
        return [section for report in reports for section in report.sections(period, system)]

    def _overview(self, period: Period, system: str | None) -> Overview:
        return Overview(self.context, period, system, self.sections, self._damage(period, system))

    def _widest_window(self) -> range:
        first = min((report.wanted_days.start for report in self.reports), default=self.context.days[0])
        return range(first, self.context.days[-1] + 1)
