"""A Jinja environment that masks and escapes every value that a template prints, so that neither can be forgotten."""

from collections.abc import Sequence
from typing import Any

import jinja2
from markupsafe import escape

from generator import __version__
from generator.masking import mask, mask_each
from generator.rewriting import Rewriting
from generator.wording import shortened

_ESCAPING = Rewriting(escape, lambda texts: len(escape(texts)) > len(texts))


def printed(texts: Sequence[str]) -> list[str]:
    """Returns each text as an HTML template would print it."""
    return _ESCAPING.of_each(mask_each(texts))


def _masked(value: Any) -> Any:
    return mask(value) if type(value) is str else value


class MaskingEnvironment(jinja2.Environment):
    def __init__(self, loader: jinja2.BaseLoader) -> None:
        super().__init__(
            loader=loader,
            autoescape=lambda name: not str(name).endswith((".txt", ".md")),
            undefined=jinja2.StrictUndefined,
            finalize=_masked,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            auto_reload=False,
            # Compiling the templates takes a tenth of a small build, so they are kept as Python keeps its modules.
            bytecode_cache=jinja2.FileSystemBytecodeCache(pattern=f"tallybook-{__version__}-%s.cache"),
        )
        self.filters["shortened"] = shortened
