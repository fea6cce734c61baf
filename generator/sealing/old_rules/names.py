"""Names as release 0.1.0 masked them. It gave an e-mail address no tag, and hid less of some text and more of other."""

import re
from collections.abc import Iterator
from typing import Any

from generator.masking import MASK, mask
from generator.sealing.figures import Summary


def may_stand_for(sealed: str, name: str) -> bool:
    """Says whether 0.1.0 may have written `name` as `sealed`."""
    if MASK not in sealed or mask(name) == name:
        return sealed == name
    return bool(re.fullmatch(".+".join(map(re.escape, sealed.split(MASK))), name, re.DOTALL))


def with_todays_names(sealed: Summary, today: Summary) -> dict[str, Any]:
    """Returns a sealed summary in which each target's system is masked as it is today.

    Two systems may have been masked alike, so they are told apart by their order, which is that of site.toml.
    """
    targets = [dict(target) for target in sealed["targets"]]
    for key in {target["key"] for target in targets}:
        old, new = list(_of_systems(targets, key)), list(_of_systems(today["targets"], key))
        if len(old) == len(new):
            for target, twin in zip(old, new, strict=True):
                if MASK in target["system"] or MASK in twin["system"]:
                    target["system"] = twin["system"]
    return {**sealed, "targets": targets}


def _of_systems(targets: list[dict[str, Any]], key: str) -> Iterator[dict[str, Any]]:
    return (target for target in targets if target["key"] == key and target["system"])
