"""The links of parts, as addresses. An empty address means that the output has nothing to lead to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from generator.errors import UsageError
from generator.masking import mask, mask_each
from generator.periods import Period
from generator.settings import Settings

_is_web_address = re.compile(r"https?://[^\s<>\"\x00-\x1f]+", re.IGNORECASE).fullmatch
_SEAL = re.compile(r"(.*/[0-9]{4}[\w-]*-r[0-9]+)(?:/data/site)?/")


class Links(Protocol):
    def __call__(self, link: str) -> str: ...


def safe_url(link: str) -> str:
    """Returns an http(s) address, and nothing for any other text."""
    return _if_safe(link, mask(link))


def safe_urls(links: Sequence[str]) -> list[str]:
    """Returns `safe_url` of each link, and is quicker for many."""
    return list(map(_if_safe, links, mask_each(links)))


def _if_safe(link: str, masked: str) -> str:
    """An address with a credential would be useless once masked."""
    return link if masked == link and _is_web_address(link) else ""


def require_safe_link(option: str) -> None:
    """Refuses a value of --link that `safe_url` would drop. An empty one means that it was not given."""
    if option and not safe_url(option):
        raise UsageError("--link must be an http(s) address with no credential in it.")


def page_name(tab: str, system: str, ending: str = "html") -> str:
    """Returns the name of a tab's file. `system` is a system's file name, or empty for all systems."""
    return f"{tab}.{system}.{ending}" if system else f"{tab}.{ending}"


@dataclass(frozen=True)
class SiteLinks:
    """From one page of a site to the others."""

    root: str
    """From the page to the top of the site."""
    period: str
    system: str = ""
    is_in_period: bool = False
    """The page lies in the period's own folder."""

    def __call__(self, link: str) -> str:
        if link.startswith("/"):
            return self.root + link[1:]
        if not link or "://" in link:
            return safe_url(link)
        tab, mark, fragment = link.partition("#")
        folder = "" if self.is_in_period else f"{self.root}{self.period}/"
        return f"{folder}{page_name(tab, self.system)}{mark}{fragment}"


@dataclass(frozen=True)
class PublishedLinks:
    """From a message to the published site, which may lack the message's period."""

    address: str
    period: str | None

    @classmethod
    def to(cls, address: str, period: Period, settings: Settings) -> "PublishedLinks":
        return cls(address, period.name if period.name in settings.periods else None)

    def __call__(self, link: str) -> str:
        if not self.address or not link:
            return ""
        root = re.sub(r"(?:/index\.html|/)?(?:[?#].*)?$", "", self.address, count=1) + "/"
        if root.endswith((".html/", ".htm/")):
            return self.address  # A page, such as the bookmark that `publish` keeps: nothing is known to lie below it.
        if seal := _SEAL.fullmatch(root):
            return f"{seal[1]}/data/site/index.html"  # It has only the sealed period, whatever site.toml lists.
        if self.period is None and not link.startswith("/"):
            link = "/index.html"
        return SiteLinks(root, self.period or "")(link)


def anchor_for(link: str) -> str:
    return re.sub(r"\.html#?|/", "-", link).strip("-")
