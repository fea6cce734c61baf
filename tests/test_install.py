"""Tallybook installed as a user installs it, away from the checkout."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.commands import ROOT, SAMPLE, tree

PIP = [sys.executable, "-m", "pip"]


def call(*command, cwd):
    # Git's own variables, set when a hook runs the tests, would point it at the checkout.
    env = {name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "PYTHONPATH"))}
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def as_wheel(source):
    call(*PIP, "wheel", "--no-deps", "--wheel-dir", "dist", ".", cwd=source)
    return next(source.glob("dist/*.whl"))


def as_git_url(source):
    author = ["-c", "user.name=Tests", "-c", "user.email=tests@example.com", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", "."], [*author, "commit", "--message", "Copy"]):
        call("git", *arguments, cwd=source)
    return f"git+{source.as_uri()}"


@pytest.fixture
def source(tmp_path):
    """A copy, because building leaves files beside the source."""
    copy = tmp_path / "source"
    for name in ("generator", "themes", "content"):
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".gitattributes", ".gitignore"):
        shutil.copy(ROOT / name, copy)
    return copy


@pytest.mark.parametrize("distribute", [as_wheel, as_git_url])
def test_an_installed_copy_builds_the_sample(source, tmp_path, distribute):
    modules = set(tree(source / "generator"))
    environment = tmp_path / "environment"
    venv.create(environment, symlinks=os.name != "nt")
    places = sysconfig.get_paths("venv", vars={"base": environment, "platbase": environment})
    call(*PIP, "--python", environment, "install", "--no-deps", "--no-compile", distribute(source), cwd=tmp_path)
    assert modules <= set(tree(Path(places["purelib"], "generator"))), "List each package in pyproject.toml."

    # Lends our dependencies. Python reads no .pth files in a folder added this way, so the checkout stays unseen.
    Path(places["purelib"], "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    source.rename(tmp_path / "gone")
    tallybook = Path(places["scripts"], "tallybook")
    call(tallybook, "init", "empty", cwd=tmp_path)
    call(tallybook, "init", "demo", "--sample", cwd=tmp_path)
    assert tree(tmp_path / "demo") == tree(SAMPLE)

    call(tallybook, "build", "demo", cwd=tmp_path)
    assert (tmp_path / "site" / "index.html").is_file()
    assert json.loads((tmp_path / "site" / "last-30-days" / "summary.json").read_bytes())["complete"] is True
