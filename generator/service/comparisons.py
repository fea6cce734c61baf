"""The main figures of a period, each beside that of the period before."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from generator.reports.parts import Card, Headline
from generator.reports.report import Section
from generator.tones import Tone
from generator.wording import count, plural


@dataclass(frozen=True)
class Comparison:
    """A main figure beside that of the period before."""

    key: str
    section: str
    card: Card
    headline: Headline
    before: str = ""
    """Empty when the period before has no data."""
    change: str = ""
    tone: Tone = Tone.PLAIN


def compare(section: Section, before: Section, *, is_before_whole: bool) -> Iterator[Comparison]:
    """Yields each main figure of a section, with its change wherever the period before can be compared with it."""
    for card, old in zip(section.cards(), before.cards(), strict=True):
        if not (now := card.headline):
            continue
        then, key = old.headline, now.key or card.label.lower().replace(" ", "_")
        figure = Comparison(f"{section.summary_path[0]}.{key}", section.name, card, now)
        if not (before.days_with_data and then) or then.value is None or now.value is None:
            yield figure
        elif not is_before_whole:
            yield replace(figure, before=old.text, change="incomplete")
        elif not now.is_share and before.days_with_data * 3 < section.days_with_data * 2:
            yield replace(figure, before=old.text, change=f"had {plural(before.days_with_data, 'day')} of data")
        elif old.text == card.text:
            yield replace(figure, before=old.text, change="no change")
        else:
            change, tone = _change(now, now.value - then.value)
            yield replace(figure, before=old.text, change=change, tone=tone)


def _change(now: Headline, amount: float) -> tuple[str, Tone]:
    size = f"{max(abs(amount), 0.1):.1f} pts" if now.is_share else count(abs(amount))
    tone = Tone.PLAIN if not now.better else Tone.GOOD if amount * now.better > 0 else Tone.BAD
    return f"{'▲' if amount > 0 else '▼'} {size}", tone
