"""One short message, as Markdown or as plain text."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import quote

from linkify_it.tlds import TLDS

from generator.alerts.changes import Change, News, Verb
from generator.masking import mask
from generator.rendering.links import Links, safe_url
from generator.wording import count, listing, named_day

MOST_LINES, MOST_LINES_AT_FIRST = 15, 5

# Slack has no escapes, and each service reads another Markdown, so text is made harmless in a way that suits them all.
_LOOKALIKES = str.maketrans("<>[]*`~|\\", "‹›()∗'∼¦∖")  # noqa: RUF001
_DOMAINS = f"(?:{'|'.join(filter(str.isascii, TLDS))})"
_REPLACEMENTS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        # A dot leader, for a dot that could be a host's: after www, or before a top-level domain or a path.
        (rf"(?i)(?<=www)\.|[.\u3002\uff0e](?={_DOMAINS}(?![a-z])|xn--|[a-z]{{2,}}/|[^\W\d_a-z])", "\u2024"),
        # A low macron, for underscores that could start or end italics.
        (r"(?<!\w)_+|_+(?!\w)", "\u02cd"),
        # A division slash, for those of an address.
        (r"/(?=/)|(?<=/)/", "\u2215"),
        # A space of no width, after what starts a mention, an entity, a template or a link such as mailto:.
        (r"[@#{](?=\S)|&(?=#?\w+;)|(?<=[^\W\d]):(?=\S)", "\\g<0>\u200b"),
    )
]


def inert(text: str) -> str:
    """Returns input text on one line, in which no chat service finds a mention, a link or any formatting."""
    line = "".join(filter(str.isprintable, " ".join(mask(text).split()))).translate(_LOOKALIKES)
    for pattern, replacement in _REPLACEMENTS:
        line = pattern.sub(replacement, line)
    return line


@dataclass(frozen=True)
class Message:
    name: str
    """Of the site, and of the system or owner that the message is for."""
    news: News
    links: Links

    @property
    def title(self) -> str:
        return f"{inert(self.name)}: {self.summary}"

    @property
    def summary(self) -> str:
        if self.news.is_first:
            return f"alerts start here, with {_counted(self.news.changes) or 'no trouble open'}"
        return _counted(self.news.changes)

    @property
    def has_trouble(self) -> bool:
        return any(change.verb in (Verb.NEW, Verb.WORSE, Verb.OPEN, Verb.KNOWN) for change in self.news.changes)

    def body(self, *, is_markdown: bool, most_characters: int = 4000) -> str:
        """Returns as many lines as fit, and says what the others were."""
        most_lines = min(len(self.news.changes), MOST_LINES_AT_FIRST if self.news.is_first else MOST_LINES)
        bodies = [self._body(lines, is_markdown) for lines in range(most_lines, -1, -1)]
        return next((body for body in bodies if len(body) <= most_characters), bodies[-1])

    def _body(self, most_lines: int, is_markdown: bool) -> str:
        changes = self.news.changes
        lines = [self._line(change, is_markdown) for change in changes[:most_lines]]
        ending = [f"Not listed here: {_counted(changes[most_lines:])}."] if len(changes) > most_lines else []
        if self.news.is_first:
            ending.append("From now on, only changes are posted.")
        ending.append(_link("Full report", self.links("index"), is_markdown))
        # Teams joins lines that have no empty one between them.
        return ("\n\n" if is_markdown else "\n").join(filter(None, [*lines, " ".join(filter(None, ending))]))

    def _line(self, change: Change, is_markdown: bool) -> str:
        trouble = change.trouble
        sentences = [
            trouble.headline,
            trouble.detail,
            f"Known until {named_day(trouble.known_until)}" if trouble.known_until else "",
            f"Owner: {trouble.owner}" if trouble.owner else "",
        ]
        parts = [
            f"**{change.verb}:**" if is_markdown else f"{change.verb}:",
            *(inert(each if each.endswith((".", "…", "?", "!")) else f"{each}.") for each in sentences if each),
            _link("Ticket", safe_url(trouble.ticket), is_markdown),
            _link("Details", self.links(trouble.link), is_markdown),
        ]
        return " ".join(filter(None, parts))


def _counted(changes: Sequence[Change]) -> str:
    numbers = Counter(change.verb.lower() for change in changes)
    return listing([f"{count(number)} {verb}" for verb, number in numbers.items()], len(numbers))


def _link(label: str, address: str, is_markdown: bool) -> str:
    if not address:
        return ""
    address = quote(address, safe="%/:?#=&+,;")  # A bracket or a bar would end the link, and start something else.
    return f"[{label}]({address})" if is_markdown else f"{label}: {address}"
