"""Lines for site.toml that a finding offers, ready to paste."""

from generator.settings import SETTINGS_FILE
from generator.subjects.members import undated_items_in
from generator.subjects.timeline import Timeline
from generator.wording import as_toml, iso_day

_ITEMS_LISTED = 20


def to_declare(timeline: Timeline) -> str:
    lines = _heading(timeline)
    if not timeline.terms.schedule:
        setting = timeline.inferred.rhythm.setting if timeline.inferred.rhythm else ""
        hint = 'or "none" if it runs on demand' if setting else "or the days on which it is due"
        lines.append(f'schedule = "{setting or "none"}"  # {hint}')
    if timeline.inferred.calendar:
        lines.append(f'calendar = "{timeline.inferred.calendar}"')
    return "\n".join(lines)


def to_declare_or_retire(timeline: Timeline) -> str:
    if not timeline.subject.kind.is_scheduled:
        return ""
    last = iso_day(timeline.latest or timeline.window.start - 1)
    return f"{to_declare(timeline)}\n# To retire it, add: until = {last}"


def to_keep_items(timeline: Timeline) -> str:
    items = undated_items_in(timeline.stored[max(timeline.stored)].members)
    if len(items) > _ITEMS_LISTED:
        return "\n".join([*_heading(timeline), "items = []  # list those that are due; the others may come and go"])
    return "\n".join([*_heading(timeline), f"items = {as_toml(items)}  # if only these are due"])


def _heading(timeline: Timeline) -> list[str]:
    subject = timeline.subject
    first = "# In its [[expect]] table:" if timeline.terms.declared_by == SETTINGS_FILE else "[[expect]]"
    if not subject.kind.has_systems:
        names = {subject.kind.noun: subject.key}
    else:
        names = {"system": subject.system} | ({"report": subject.key} if subject.name != subject.system else {})
    return [first, *(f"{key} = {as_toml(name)}" for key, name in names.items() if first == "[[expect]]")]
