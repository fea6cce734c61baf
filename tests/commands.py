"""Running the command as users do."""

import json
import os
import subprocess
import sys
from pathlib import Path

from click.testing import CliRunner

from generator.cli import main

ROOT = Path(__file__).parent.parent
SAMPLE = ROOT / "content"
COMMAND = [sys.executable, "-m", "generator"]


def run(*arguments, expect=0, env=None):
    """Runs in this process, which is quick. A traceback fails the test; `expect=None` accepts any exit code."""
    result = CliRunner().invoke(main, [str(argument) for argument in arguments], env=env, catch_exceptions=False)
    assert expect is None or result.exit_code == expect, f"exit {result.exit_code}:\n{result.output}"
    return result


def spawn(*arguments, env=None, **options):
    """Starts a process of its own, for tests that kill it, limit it or run two."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True} | options
    return subprocess.Popen([*COMMAND, *map(str, arguments)], env=os.environ | (env or {}), **options)


def figures(content, *arguments):
    """The summary that `check` prints, whatever its exit code."""
    return json.loads(run("check", content, "--format", "json", *arguments, expect=None).stdout)


def assert_holds(actual, expected, path="summary"):
    """Every key of `expected` is in `actual`, with the same value."""
    for key, value in expected.items():
        if isinstance(value, dict):
            assert_holds(actual[key], value, f"{path}.{key}")
        else:
            assert actual[key] == value, f"{path}.{key} is {actual[key]!r}, not {value!r}"


def tree(folder):
    """Every file below `folder`, by relative path, with its bytes."""
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
