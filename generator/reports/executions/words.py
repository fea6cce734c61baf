"""The words in which the pages speak of jobs, runs and tasks."""

from collections.abc import Collection
from typing import NamedTuple

from generator.records.runs import Platform


class Words(NamedTuple):
    job: str = "job"
    run: str = "execution"
    task: str = "task"


def words_of(platforms: Collection[Platform]) -> Words:
    """Returns the platforms' own words if they all use the same, and else words that suit any."""
    vocabularies = {Words(platform.job, platform.run, platform.task) for platform in platforms}
    return vocabularies.pop() if len(vocabularies) == 1 else Words()


def capitalised(word: str) -> str:
    return word[:1].upper() + word[1:]
