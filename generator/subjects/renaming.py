"""What `was` in [[expect]] makes of the names in older records."""

from generator.records.groups import report_key
from generator.settings import Settings
from generator.subjects.subject import identity_of, parts_of, short_key


def feed_named(system: str, key: str, settings: Settings) -> tuple[str, str]:
    """Returns a feed's system and key of today. `was` renames one feed, or a system and the feeds named after it."""
    renamed = settings.system_named(system)
    entries = [each for each in settings.expect if each.was and each.system.casefold() == renamed.casefold()]
    # `system` may be today's name already, as groups.json gives it. One name may also begin with the other.
    names = [renamed.upper(), *(each.was.upper() for each in entries if not each.report)]
    if prefix := max(filter(key.startswith, names), key=len, default=""):
        key = renamed.upper() + key.removeprefix(prefix)
    for old, new in ((report_key(each.was), report_key(each.report)) for each in entries if each.report):
        if old == key:
            key = new
        elif old == short_key(renamed, key):
            key = key.removesuffix(old) + short_key(renamed, new)
    return renamed, key


def identity_today(text: str, settings: Settings) -> str:
    """Returns an identity with the names of today. Any other text stays as it is."""
    match parts_of(text):
        case ["feed", system, key]:
            return identity_of("feed", *feed_named(system, key, settings))
        case ["job", system, key]:
            return identity_of("job", system, settings.job_named(key))
        case [noun, system, key]:
            return identity_of(noun, settings.system_named(system), key)
    return text
