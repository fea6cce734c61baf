"""A tree laid flat, for a template to print in one loop."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from markupsafe import Markup

from generator.rendering.links import Links
from generator.rendering.theme import Theme
from generator.reports.parts import Branch, Fact, Tree
from generator.tones import Tone

FlatBranch = tuple[Branch, bool, range]
"""A branch, whether it is open, and a step for each branch that ends with it: itself, and those whose last it is."""


@dataclass(frozen=True)
class TreeView:
    tree: Tree
    links: Links
    theme: Theme
    template = "blocks/tree.html"

    @cached_property
    def branches(self) -> list[FlatBranch]:
        flat: list[FlatBranch] = []
        _flatten(self.tree.branches, 0, flat)
        return flat

    @property
    def shared_facts(self) -> dict[tuple[Fact, ...], Markup]:
        """Most branches have the same few facts, so each set of them is rendered once."""
        distinct, fact = {branch.facts for branch, _, _ in self.branches}, self.theme.macro("fact")
        return {
            facts: Markup("".join([fact(f.label, f.text, self.links(f.link), f.copyable) for f in facts]))
            for facts in distinct
        }


def _flatten(branches: Sequence[Branch], endings: int, into: list[FlatBranch]) -> None:
    for branch in branches:
        # Opening an execution should show what went wrong, with no further click.
        is_open = not branch.anchor and (branch.tone is not Tone.GOOD or len(branches) == 1)
        own_endings = 1 + endings if branch is branches[-1] else 1
        into.append((branch, is_open, range(0 if branch.children else own_endings)))
        if branch.children:
            _flatten(branch.children, own_endings, into)
