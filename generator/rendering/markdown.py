"""Notes as HTML. They may format text and link to the web, and nothing more."""

from functools import cache
from typing import TYPE_CHECKING

from markupsafe import Markup

from generator.masking import mask
from generator.rendering.links import safe_url

if TYPE_CHECKING:
    from markdown_it import MarkdownIt


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # An image would be a request that leaves the site, and a heading would break the outline of the page.
    parser = MarkdownIt("commonmark", {"html": False}).disable("image")
    parser.validateLink = lambda url: bool(safe_url(url))  # type: ignore[method-assign]
    parser.add_render_rule("heading_open", lambda *_: "<p><strong>")
    parser.add_render_rule("heading_close", lambda *_: "</strong></p>")
    return parser


@cache
def note_html(markdown: str) -> Markup:
    return Markup(_parser().render(mask(markdown)))
