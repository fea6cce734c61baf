"""A tree as HTML.

A year has hundreds of thousands of branches, but few shapes of them. So the theme renders each shape once, with
numbered blanks where the texts go, and each branch only fills those in.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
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
    tree: Tree
    links: Links
    theme: Theme
    template = "blocks/tree.html"

    @property
    def branches(self) -> Markup:
        flat: list[tuple[Callable[..., str], str, int]] = []
        texts: list[str] = []
        facts, links, theme = lru_cache(maxsize=1024)(self._facts), self.links, self.theme

        def add(branches: Sequence[Branch], endings: int) -> None:
            for each in branches:
                own_endings = 1 + endings if each is branches[-1] else 1
                address = each.id_link and links(each.id_link)
                own = [each.title, each.aside, each.id, address, each.anchor]
                if each.errors or each.previews or each.logs:
                    own += chain(map(shortened, each.errors), *each.previews, *each.logs)
                stencil = _stencil(
                    theme,
                    each.status,
                    each.tone,
                    # Opening an execution should show what went wrong, with no further click.
                    not each.anchor and (each.tone is not Tone.GOOD or len(branches) == 1),
                    0 if each.children else own_endings,
                    each.aside != "",
                    each.id != "",
                    address != "",
                    each.anchor != "",
                    len(each.errors),
                    len(each.previews),
                    len(each.logs),
                )
                flat.append((stencil, facts(each.facts), len(own)))
                texts.extend(own)
                if each.children:
                    add(each.children, own_endings)

        add(self.tree.branches, 0)
        take = partial(islice, iter(printed(texts)))
        return Markup("".join([stencil(markup, *take(blanks)) for stencil, markup, blanks in flat]).rstrip())

    def _facts(self, facts: Sequence[Fact]) -> str:
        fact = self.theme.macro("fact")
        return "".join([fact(label, text, self.links(link), copyable) for label, text, link, copyable in facts])


@lru_cache(maxsize=1024)
def _stencil(theme: Theme, *fields: Any) -> Callable[..., str]:
    """Returns what makes a branch of one `_Shape` from the markup of its facts and its printed texts."""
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
