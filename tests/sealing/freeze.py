"""Makes the archive that every later release must open: python -m tests.sealing.freeze

Once a format is released, never make its archive again. A new format gets a file of its own, beside the old.
"""

import shutil
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from generator.sealing.bag import FORMAT
from tests.commands import SAMPLE
from tests.sealing.support import make_key, seal, write

FROZEN = Path(__file__).parent / "frozen"


def without_owner(member):
    member.uid = member.gid = member.mtime = 0
    member.uname = member.gname = ""
    return None if Path(member.name).name == ".tallybook" else member


def pack(file, paths):
    with tarfile.open(file, "w:xz", preset=9) as packed:
        for name, path in paths.items():
            packed.add(path, name, filter=without_owner)


def unpack(file, folder):
    with tarfile.open(file) as packed:
        packed.extraction_filter = getattr(tarfile, "data_filter", None)
        packed.extractall(folder)
    return folder


def freeze(folder):
    """Two signed revisions of a week of the sample. The private key is thrown away."""
    content, archive = shutil.copytree(SAMPLE, folder / "content"), folder / "archive"
    key, signers = make_key(folder, "key")
    write(folder / "no-plotly.js", "// Plotly's script is not ours to commit.\n")
    with patch("generator.rendering.plotly_script.plotly_script", lambda: folder / "no-plotly.js"):
        seal(content, archive, "--key", key, "--period", "2026-W44", as_of="2026-11-05")
        write(content / "deliveries/100% late.csv", "system,ondate,item,status\nBilling,2026-10-30,RATES,sent\n")
        output = seal(
            content, archive, "--key", key, "--period", "2026-W44", "--reason", "A late file", as_of="2026-11-05"
        )
    write(folder / "digest", output.split()[-1])
    pack(FROZEN / f"format-{FORMAT}.tar.xz", {"archive": archive, "signers": signers, "digest": folder / "digest"})


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        freeze(Path(scratch))
