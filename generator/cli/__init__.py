"""The `tallybook` command. Each subcommand imports its work when it runs, so that --help is quick."""

import gc
import importlib
import os
import sys
from contextlib import suppress
from typing import Any

import click

from generator import __version__
from generator.cli.terminal import prepare_streams, warn
from generator.errors import Exit, TallybookError
from generator.memory import set_up_allocator

COMMANDS = ("init", "build", "events", "items", "check", "email", "notify", "seal", "verify", "publish", "pull")


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(importlib.import_module(f"generator.cli.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except TallybookError as error:
            warn(f"Error: {error}")
            sys.exit(error.exit_code)
        except BrokenPipeError:
            raise  # Click ends quietly when the reader of a pipe has had enough.
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            warn(f"Error: {place}{error.strerror or error}. Check the path, its permissions and the free disk space.")
            sys.exit(Exit.FAILED)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="tallybook")
def main() -> None:
    """Turn the stored reports and logs of data integrations into a static site.

    \b
    Exit codes:
      0  done
      1  failed, and nothing was lost; or verify found a difference
      2  wrong usage or settings
      3  done, but some input could not be read
      4  check: a target was missed
    """


def run() -> None:
    """Sets the process up for speed and little memory, and runs `main`."""
    prepare_streams()
    set_up_allocator()
    # NumPy would start threads for matrix work that Tallybook never does.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Records hold no cycles, and searching them for some would take a sixth of the time.
    gc.set_threshold(1_000_000, 10, 100)
    try:
        main()
    except SystemExit as end:
        _end_at_once(int(end.code or 0))


def _end_at_once(code: int) -> None:
    """Leaves it to the system to free the memory, which takes Python a fortieth of a small build."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):  # Commands flush what they print, so the failure has been reported.
            stream.flush()
    os._exit(code)
