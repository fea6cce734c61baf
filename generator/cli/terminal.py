"""Printing. Text from the input may hold escape sequences, which must not reach a terminal."""

import io
import re
import sys

import click

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def prepare_streams() -> None:
    """Makes pipes and files UTF-8 on every machine. A terminal keeps its encoding, and shows ? for what it lacks."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")


def say(text: str) -> None:
    click.echo(_CONTROLS.sub("\ufffd", text))


def warn(text: str) -> None:
    click.echo(_CONTROLS.sub("\ufffd", text), err=True)
