"""Printing. Text from the input may hold escape sequences, which must not reach a terminal."""

import io
import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path

import click

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def prepare_streams() -> None:
    """Makes pipes and files UTF-8 on every machine. A terminal keeps its encoding, and shows ? for what it lacks."""
    for name in ("stdout", "stderr"):
        if (stream := getattr(sys, name)) is None:  # The caller closed it, as with `>&-`, and wants only the exit code.
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8", errors="replace"))  # noqa: PTH123, SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")


def say(text: str) -> None:
    click.echo(_CONTROLS.sub("\ufffd", text))


def warn(text: str) -> None:
    click.echo(_CONTROLS.sub("\ufffd", text), err=True)


def write_csv(chunks: Iterable[bytes | memoryview], out: Path | None, signature: bytes) -> None:
    """Writes to a file, which may replace only one that starts with `signature`, or else to standard output."""
    from generator.files import replacing_file

    if out and str(out) != "-":
        with replacing_file(out, signature=signature) as stream:
            stream.writelines(chunks)
    elif sys.stdout.isatty():
        for chunk in chunks:
            say(bytes(chunk).decode().replace("\r\n", "\n").removeprefix("\ufeff").removesuffix("\n"))
    else:
        sys.stdout.buffer.writelines(chunks)
        sys.stdout.buffer.flush()
