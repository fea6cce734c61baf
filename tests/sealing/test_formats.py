"""Archives made by earlier releases. If one fails here, mend the code: seals like it are in auditors' hands."""

import pytest

from generator.sealing.bag import FORMAT
from tests.commands import run
from tests.sealing.freeze import FROZEN, unpack
from tests.sealing.support import require_program, seal, verify


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_an_old_archive_verifies_recomputes_grows_and_is_published(number, content, tmp_path):
    require_program("ssh-keygen", "openssh-client")
    archive = unpack(FROZEN / f"format-{number}.tar.xz", tmp_path) / "archive"
    trust = ["--signers", tmp_path / "signers", "--expect", (tmp_path / "digest").read_text()]
    assert verify(archive, *trust, "--recompute").count("every figure agrees") == 2
    run("publish", archive, tmp_path / "www")
    verify(tmp_path / "www", *trust)
    seal(content, archive)
    assert "Newest: 2020-10-r1" in verify(archive)
