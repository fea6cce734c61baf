"""Printing. Text from the input may hold escape sequences, which must not reach a terminal."""

import re

import click

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def say(text: str) -> None:
    click.echo(_CONTROLS.sub("\ufffd", text))


def warn(text: str) -> None:
    click.echo(_CONTROLS.sub("\ufffd", text), err=True)
