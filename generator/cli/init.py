"""`tallybook init`."""

import shlex
from pathlib import Path

import click

from generator.cli.options import PATH
from generator.cli.terminal import say


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--sample", is_flag=True, help="Fill it with the records of a fictional energy trader.")
def init(folder: Path, sample: bool) -> None:
    """Make a content folder with a starter site.toml.

    Files that are already there are never changed.
    """
    from generator.outputs import starter

    build = f"tallybook build {shlex.quote(folder.as_posix())} --open"
    if sample:
        starter.copy_sample(folder)
        say(f"The sample is in {folder}. To see its site:\n  {build}")
        return

    added = starter.start_empty(folder)
    say(f"Made in {folder}: {', '.join(added)}." if added else f"{folder} is already set up. Nothing was changed.")
    say(f"\nNext:\n  1. Set the title and time zone in {folder / 'site.toml'}.")
    say("  2. Put your files in these folders, and remove the folders you do not need:")
    for name, holds in starter.FOLDERS.items():
        say(f"       {name:<24}{holds}")
    say(f"  3. {build}")
