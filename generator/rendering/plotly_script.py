"""Plotly's own script, which a site holds so that it needs no network."""

import importlib.util
from pathlib import Path

from generator.rendering.scripts import Script


def plotly_script() -> Path:
    """Finds Plotly's script without importing Plotly, which is slow."""
    package = importlib.util.find_spec("plotly")
    assert package
    assert package.origin
    return Path(package.origin).parent / "package_data" / "plotly.min.js"


def plotly_as_function() -> Script:
    """Yields the script, unchanged, inside a function, so that a page can load it and have a frame run it.

    The first line has Chromium compile it in the background, which halves the pause where a page must run it itself.
    """
    yield b"//# allFunctionsCalledOnLoad\ntallybookData(function () {\n"
    yield plotly_script().read_bytes()
    yield b"\n;return Plotly;\n});\n"
