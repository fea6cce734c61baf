"""A tree as HTML.

A year has hundreds of thousands of branches, but few shapes of them. So the theme renders each shape once, with
numbered blanks where the texts go, and each branch only fills those in.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import chain, count, islice
from typing import Any, NamedTuple

from markupsafe import Markup

from generator.rendering.escaping import printed
from generator.rendering.links import Links
from generator.rendering.theme import Theme
from generator.reports.parts import Branch, Fact, Tree
from generator.tones import Tone
from generator.wording import shortened

Stencil = Callable[..., str]
"""Makes a branch from the markup of its facts, and its printed texts."""

_BLANK = re.compile(r"<blank (\d+)>")
"""Text from the input is escaped, so it can never look like this."""


class _Shape(NamedTuple):
    status: str
    tone: Tone
    is_open: bool
    endings: int
    """How many branches end with it: itself, and those whose last it is. None does if it has children."""
    has_aside: bool
    has_id: bool
    has_address: bool
    has_anchor: bool
    errors: int
    previews: int
    logs: int


@dataclass(frozen=True)
class TreeView:
    """A tree with all its branches rendered."""

    tree: Tree
    links: Links
    theme: Theme
    _facts: dict[tuple[Fact, ...], str] = field(default_factory=dict)
    """Most branches have the same few facts, so each set of them is rendered once."""
    template = "blocks/tree.html"

    @property
    def branches(self) -> Markup:
        stencils: list[tuple[Stencil, str, int]] = []
        texts: list[str] = []
        self._lay_out(self.tree.branches, 0, stencils, texts)
        take = partial(islice, iter(printed(texts)))
        return Markup("".join([stencil(facts, *take(blanks)) for stencil, facts, blanks in stencils]).rstrip())

    def _lay_out(
        self, branches: Sequence[Branch], endings: int, stencils: list[tuple[Stencil, str, int]], texts: list[str]
    ) -> None:
        """Adds each branch's stencil, with its facts and how many texts it takes, and then those texts."""
        for each in branches:
            own_endings = 1 + endings if each is branches[-1] else 1
            address = each.id_link and self.links(each.id_link)
            own = [each.title, each.aside, each.id, address, each.anchor]
            if each.errors or each.previews or each.logs:
                own += chain(map(shortened, each.errors), *each.previews, *each.logs)
            stencil = _stencil(
                self.theme,
                each.status,
                each.tone,
                # Opening an execution should show what went wrong, with no further click.
                not each.anchor and (len(branches) == 1 or each.tone is not Tone.GOOD),
                0 if each.children else own_endings,
                each.aside != "",
                each.id != "",
                address != "",
                each.anchor != "",
                len(each.errors),
                len(each.previews),
                len(each.logs),
            )
            stencils.append((stencil, self._facts.get(each.facts) or self._render_facts(each.facts), len(own)))
            texts += own
            if each.children:
                self._lay_out(each.children, own_endings, stencils, texts)

    def _render_facts(self, facts: tuple[Fact, ...]) -> str:
        fact = self.theme.macro("fact")
        markup = "".join([fact(label, text, self.links(link), copyable) for label, text, link, copyable in facts])
        return self._facts.setdefault(facts, markup)


@lru_cache(maxsize=1024)
def _stencil(theme: Theme, *fields: Any) -> Stencil:
    """Renders the `_Shape` with these fields."""
    shape, blanks = _Shape(*fields), (Markup(f"<blank {number}>") for number in count())
    facts, title, aside, identifier, address, anchor = islice(blanks, 6)
    markup = theme.render(
        "blocks/branch.html",
        shape=shape,
        facts=facts,
        title=title,
        aside=aside,
        id=identifier,
        address=address,
        anchor=anchor,
        errors=list(islice(blanks, shape.errors)),
        previews=[(next(blanks), next(blanks)) for _ in range(shape.previews)],
        logs=[(next(blanks), next(blanks)) for _ in range(shape.logs)],
    )
    return _BLANK.sub(r"{\1}", markup.replace("{", "{{").replace("}", "}}")).format
