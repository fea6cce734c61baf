"""Makes what users of release 0.1.0 have stored: python -m tests.sealing.freeze_release CHECKOUT

CHECKOUT is a folder with that release's code. Every file is written by its commands, as its manual gives them.
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.builders import Content
from tests.sealing.freeze import FROZEN, pack
from tests.sealing.old_cases import CASES, PERIOD, TARGETS
from tests.sealing.support import make_key, write

RELEASE = FROZEN / "release-0.1.0.tar.xz"
# Plotly's script is not ours to commit, so an empty file stands in for it.
_COMMAND = """
import os, pathlib, sys
sys.path.insert(0, sys.argv.pop(1))
import generator.cli, generator.outputs.site
assert generator.__version__ == "0.1.0" and generator.__file__.startswith(sys.path[0])
generator.outputs.site.plotly_script = lambda: pathlib.Path(os.devnull)
generator.cli.run()
"""


def freeze_release(checkout, folder):
    def tallybook(*arguments):
        command = [sys.executable, "-I", "-c", _COMMAND, checkout, *arguments]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        assert done.returncode in (0, 3), done.stderr
        return done.stdout

    key, signers = make_key(folder, "key")
    tallybook("init", "content", "--sample")
    write(folder / "digest", tallybook("seal", "content", "--archive", "archive", "--key", key).split()[-1])
    for as_of in ("2026-11-01", "2026-11-04"):
        tallybook("build", "content", "--period", "last-7-days", "--as-of", as_of)
        tallybook("publish", "site", "www")
    tallybook("publish", "archive", "www")
    for name, write_case in CASES.items():
        content = Content(folder / "cases" / name)
        content.settings(TARGETS)
        write_case(content)
        tallybook("seal", content.path, "--archive", content.path.with_name("archive"), *PERIOD, "--allow-unreadable")
    kept = {name: folder / name for name in ("content", "site", "archive", "www", "digest", "cases")}
    pack(RELEASE, kept | {"signers": signers})


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        freeze_release(Path(sys.argv[1]).resolve(), Path(scratch))
