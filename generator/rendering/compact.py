"""HTML without the characters that the standard lets a page leave out."""

import re

_OPTIONAL_END_TAG = re.compile(r"</(?:td|th|tr|li)>\n?")
_ONE_WORD_VALUE = re.compile(r' (class|scope|role|href|data-[a-z-]+|aria-[a-z]+)="([\w./#%-]+)"(?=[ >])')


def compacted(html: str) -> str:
    """Returns the same document in fewer bytes. Text from the input is escaped, so only markup can match."""
    return _ONE_WORD_VALUE.sub(lambda found: f" {found[1]}={found[2]}", _OPTIONAL_END_TAG.sub("", html))
