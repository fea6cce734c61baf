"""A chart as plain SVG, and as the data from which the page's script draws it again."""

import math
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from generator.masking import mask
from generator.reports.parts import Chart
from generator.tones import Tone
from generator.wording import count

MOST_TICKS = 8
_MOST_BARS_WITH_GAPS = 120


def tick_places(length: int, most: int) -> range:
    """Returns which of so many labels an axis shows: evenly spaced, and at most `most`."""
    every = math.ceil(length / most)
    return range(every // 2, length, every)


@dataclass(frozen=True)
class ChartView:
    """A chart as plain SVG, and as data for Plotly."""

    chart: Chart
    is_interactive: bool
    template = "blocks/chart.html"

    @property
    def _gap(self) -> float:
        """Of the room that each bar has. Gaps thinner than a pixel would only add stripes."""
        return 0.24 if len(self.chart.labels) <= _MOST_BARS_WITH_GAPS else 0

    @cached_property
    def _tallest(self) -> int:
        return max(map(sum, zip(*(series.values for series in self.chart.series), strict=True)), default=1)

    @cached_property
    def _step(self) -> int:
        """Between grid lines: a round number that gives at most four."""
        power = 10 ** int(math.log10(max(self._tallest / 4, 1)))
        return int(next(power * factor for factor in (1, 2, 5, 10) if power * factor * 4 >= self._tallest))

    @cached_property
    def top(self) -> int:
        return math.ceil(self._tallest / self._step) * self._step

    @property
    def grid(self) -> list[tuple[str, str]]:
        """Each line's place from the top, in per cent, and its label."""
        return [(f"{100 - 100 * value / self.top:.2f}", count(value)) for value in range(0, self.top + 1, self._step)]

    @property
    def ticks(self) -> list[tuple[str, str]]:
        """Each label's place from the left, in per cent, and its text."""
        ticks = self.chart.ticks
        return [(f"{100 * (at + 0.5) / len(ticks):.2f}", ticks[at]) for at in tick_places(len(ticks), MOST_TICKS)]

    @property
    def paths(self) -> list[tuple[Tone, str]]:
        """One for each series, in units of bars across and counts down."""
        paths, floors = [], [self.top] * len(self.chart.labels)
        for series in self.chart.series:
            bars = (
                self._bar(at, floor, value)
                for at, (value, floor) in enumerate(zip(series.values, floors, strict=True))
                if value
            )
            paths.append((series.tone, "".join(bars)))
            floors = [floor - value for floor, value in zip(floors, series.values, strict=True)]
        return paths

    @property
    def unknown_path(self) -> str:
        """A band behind each run of bars whose figures are not known, or only in part."""
        marks = "".join("?" if label in self.chart.unknown else " " for label in self.chart.labels)
        return "".join(f"M{run.start()} 0H{run.end()}V{self.top}H{run.start()}z" for run in re.finditer(r"\?+", marks))

    @property
    def unknown_label(self) -> str:
        return " or ".join(sorted(set(self.chart.unknown.values())))

    def _bar(self, at: int, floor: int, height: int) -> str:
        width = f"{1 - self._gap:g}"
        return f"M{at + self._gap / 2:g} {floor}h{width}v-{height}h-{width}z"

    @property
    def data(self) -> dict[str, Any]:
        """The chart for the page's script. A series has a tone, since only the stylesheet knows its colour."""
        chart = self.chart
        return {
            "labels": list(map(mask, chart.labels)),
            "ticks": list(map(mask, chart.ticks)),
            "series": [
                series._replace(label=mask(series.label), column=mask(series.column))._asdict()
                for series in chart.series
            ],
            "by": chart.by,
            "unknown": dict(chart.unknown),
        }
