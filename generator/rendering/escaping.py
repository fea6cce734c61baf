"""A Jinja environment that masks and escapes every value that a template prints, so that neither can be forgotten."""

import re
from enum import StrEnum
from functools import lru_cache
from typing import Any

import jinja2
from jinja2.compiler import CodeGenerator, Frame
from markupsafe import Markup, escape

from generator.masking import HINTS, mask

_OTHER_CACHED_TYPES = (StrEnum, int)
_needs_care = re.compile(f"[<>&\"']|{HINTS}").search


def _masked(value: Any) -> Any:
    return mask(value) if type(value) is str else value


@lru_cache(maxsize=1 << 14, typed=True)
def _as_html(value: str | int) -> str:
    if type(value) is str and not _needs_care(value.lower()):
        return value
    return str(escape(_masked(value)))


class _CachingGenerator(CodeGenerator):
    """Jinja escapes each value afresh, which is a third of the time for a page; most values repeat.

    Should Jinja drop these hooks, `autoescape` and `finalize` still give the same result.
    """

    def _output_child_pre(self, node: jinja2.nodes.Expr, frame: Frame, finalize: Any) -> None:
        if frame.eval_ctx.autoescape and not frame.eval_ctx.volatile:
            self.write("(environment.printed(")
        else:
            super()._output_child_pre(node, frame, finalize)


class MaskingEnvironment(jinja2.Environment):
    code_generator_class = _CachingGenerator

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
        )

    @staticmethod
    def printed(value: Any) -> str:
        if type(value) is Markup:
            return value
        return _as_html(value) if type(value) is str or isinstance(value, _OTHER_CACHED_TYPES) else escape(value)
