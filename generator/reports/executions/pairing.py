"""Which account of a run in another source goes with which of the platform's own, where a namespace hides that.

Airflow gives the scheduled runs of a DAG the same ids on every server, and a server's name has nothing to do with its
namespace in OpenLineage. But both sources have the same start and end of a run, to the millisecond.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Protocol

from generator.grouping import grouped, grouped_by
from generator.records.runs import without_namespace


class Account(Protocol):
    """What one file holds of a run."""

    keys: tuple[str, ...]
    is_first_hand: bool
    namespace: str
    instants: tuple[int, ...]


def paired_keys(accounts: Sequence[Account]) -> Iterator[tuple[str, str]]:
    """Yields the platform's key of a run with the other source's key of it."""
    if not any(each.namespace and not each.is_first_hand for each in accounts):
        return
    if not any(each.is_first_hand for each in accounts):
        return
    named = [each for each in accounts if each.keys[-1].partition("\0")[2]]
    second_hand = grouped_by((each for each in named if not each.is_first_hand), _job)
    in_one_namespace = {job for job, own in second_hand.items() if len({each.namespace for each in own}) == 1}
    for namesakes in grouped(named, _job_and_id):
        parties = grouped(namesakes, lambda each: each.keys[-1])
        own = [party for party in parties if all(each.is_first_hand for each in party)]
        others = [party for party in parties if not any(each.is_first_hand for each in party)]
        if len(parties) == 2 and own and others and not own[0][0].namespace and _job(own[0][0]) in in_one_namespace:
            yield own[0][0].keys[-1], others[0][0].keys[-1]  # Nothing suggests a second server.
        else:
            yield from _pairs_by_time(own, others)


def _pairs_by_time(own: list[list[Account]], others: list[list[Account]]) -> Iterator[tuple[str, str]]:
    """Pairs those that share the most instants first, and each at most once."""
    candidates = [
        (len(_instants(one) & _instants(other)), one[0].keys[-1], other[0].keys[-1])
        for one, other in product(own, others)
    ]
    paired: set[str] = set()
    for shared, one, other in sorted(candidates, reverse=True):
        if shared and paired.isdisjoint((one, other)):
            paired |= {one, other}
            yield one, other


def _instants(party: list[Account]) -> set[int]:
    return {instant for each in party for instant in each.instants}


def _job_and_id(account: Account) -> str:
    return without_namespace(account.keys[-1], account.namespace)


def _job(account: Account) -> str:
    return _job_and_id(account).partition("\0")[0]
