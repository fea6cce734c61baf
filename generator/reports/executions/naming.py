"""What to call a job that only a second-hand source knows, and that it knows as NAMESPACE/NAME.

That depends on the jobs of all days, and a day's facts may depend on that day alone. So runs are read and cached under
their long names, and get their final ones last.
"""

from collections import Counter
from collections.abc import Iterable, Mapping

import pyarrow as pa
import pyarrow.compute as pc

Sighting = tuple[str, str, str]
"""The `key`, `short_key` and `alias` of a `SubjectDay`."""


def final_names(sightings: set[Sighting], declared: Iterable[str]) -> dict[str, str]:
    """Returns the new name of each job that gets one.

    A job that is known to be one of a platform's own takes that one's name. Any other loses its namespace, unless
    that would make two jobs one, or its long name is `declared`.
    """
    fixed = {name.casefold() for name in declared} | {key.casefold() for key, short, _ in sightings if not short}
    short_names = {key: short for key, short, _ in sightings if short}
    owners: dict[str, set[str]] = {}
    for key, _, alias in sightings:
        if alias:
            owners.setdefault(alias, set()).add(key)
    claims = Counter(({alias: alias.rpartition("/")[2] for alias in owners} | short_names).values())
    names = {}
    for key, short in short_names.items():
        if key.casefold() in fixed:
            continue
        if len(owners.get(key, ())) == 1:
            (names[key],) = owners[key]
        elif claims[short] == 1:
            names[key] = short
    return names


def renamed(jobs: pa.Array, names: Mapping[str, str]) -> pa.Array:
    places = pc.index_in(jobs, pa.array(names.keys(), jobs.type))
    return pc.coalesce(pa.array(names.values(), jobs.type).take(places), jobs)
