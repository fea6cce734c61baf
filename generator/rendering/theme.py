"""The templates, styles and scripts: a user's where they have one, else ours."""

import re
import traceback
from collections.abc import Callable
from datetime import date
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any

import jinja2

from generator import __version__, wording
from generator.errors import UsageError
from generator.files import packaged
from generator.masking import mask
from generator.rendering.calendar import LEGEND
from generator.rendering.escaping import MaskingEnvironment
from generator.rendering.links import safe_url
from generator.rendering.markdown import note_html
from generator.rendering.trends import sparkline
from generator.request import Request
from generator.service.incidents import note_words
from generator.text import decode

STYLES = (
    "tokens",
    "base",
    "chrome",
    "overview",
    "calendar",
    "table",
    "chart",
    "history",
    "search",
    "detail",
    "print",
    "seal",
    "custom",
)
SCRIPTS = (
    "data",
    "address",
    "narrowing",
    "views",
    "links",
    "menus",
    "remembered",
    "custom_period",
    "filter",
    "regrouping",
    "table",
    "calendar",
    "plotly_frame",
    "chart",
    "trace",
    "search",
    "detail",
    "published",
)


def theme_of(request: Request) -> "Theme":
    if not request.settings.theme:
        return Theme(None)
    folder = request.content / request.settings.theme
    # A seal must hold all that made its site, and it holds only the content folder.
    if not (folder.is_dir() and request.content.resolve() in folder.resolve().parents):
        raise UsageError(
            f"theme = {request.settings.theme!r} in site.toml must name a folder inside {request.content}."
        )
    return Theme(folder)


class Theme:
    def __init__(self, folder: Path | None) -> None:
        self._folder, self._default = folder, packaged("themes") / "default"
        self._jinja = MaskingEnvironment(
            jinja2.FunctionLoader(lambda name: (self._source(name), str(self._path(name)), None))
        )
        self._jinja.globals |= {"version": __version__, "omits_hover_help": False, "legend": LEGEND}
        self._jinja.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
        self._jinja.filters |= {
            "day": lambda day: wording.full_day(day.toordinal() if isinstance(day, date) else day),
            "note_words": note_words,
            "sparkline": sparkline,
            "span": wording.span_of,
            "count": wording.count,
            "plural": wording.plural,
            "excerpt": wording.excerpt,
            "masked": mask,
            "web_address": safe_url,
            "markdown": note_html,
            "inert": wording.inert_markdown,
        }
        self.macro: Callable[[str], Callable[..., str]] = cache(self._macro)

    def render(self, template_name: str, **context: Any) -> str:
        text: str = self._guarded(lambda: self._jinja.get_template(template_name).render(context))
        return text

    def load_templates(self) -> None:
        """Loads those of the site's pages, so that each process need not."""
        for pattern in ("*.html", "blocks/*.html", "partials/*.html"):
            for path in sorted(self._default.glob(pattern)):
                if (name := path.relative_to(self._default).as_posix()) != "single.html":
                    self._guarded(partial(self._jinja.get_template, name))

    def stylesheet(self) -> str:
        return "\n".join(self._text(f"styles/{name}.css") for name in STYLES)

    def script(self) -> str:
        return "\n".join(self._text(f"scripts/{name}.js") for name in SCRIPTS)

    def _macro(self, name: str) -> Callable[..., str]:
        """Returns a macro of cells.html. Most cells repeat, so each different one is rendered once."""
        macro = self._guarded(lambda: getattr(self._jinja.get_template("cells.html").module, name))
        return lru_cache(maxsize=1 << 13)(lambda *arguments: str(self._guarded(lambda: macro(*arguments))))

    def _path(self, name: str) -> Path:
        """Finds a file in the user's theme, or else in ours.

        A name that starts with default/ is always ours, so that a user's template can extend it.
        """
        if self._folder and (self._folder / name).is_file():
            return self._folder / name
        return self._default / name.removeprefix("default/")

    def _source(self, name: str) -> str:
        """Returns a template. Our own pages lose their indentation, which is a tenth of a large site."""
        is_own_page = name.endswith(".html") and self._path(name).is_relative_to(self._default)
        return re.sub(r"(?m)^ +(?=[<{])", "", self._text(name)) if is_own_page else self._text(name)

    def _text(self, name: str) -> str:
        try:
            return decode(self._path(name).read_bytes()).replace("\r\n", "\n")
        except FileNotFoundError:
            raise jinja2.TemplateNotFound(name, f"there is no template {name!r}") from None
        except ValueError as error:
            raise UsageError(f"{self._path(name)}: {error}. Save it as UTF-8.") from None

    def _guarded(self, render: Callable[[], Any]) -> Any:
        """Calls `render`, and turns a mistake in a user's template into a message with no traceback."""
        try:
            return render()
        except (jinja2.TemplateError, TypeError, AttributeError, ValueError, ArithmeticError, RecursionError) as error:
            if not self._folder:
                raise
            frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename.startswith(str(self._folder))]
            place = f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else self._folder
            raise UsageError(f"{place}: {error}. Correct the template, or remove it to use Tallybook's own.") from None
