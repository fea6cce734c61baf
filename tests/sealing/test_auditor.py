"""The note in every seal, run as an auditor would: with standard tools, and no Tallybook."""

import os
import shutil
import subprocess

import bagit
import pytest

from generator.outputs.checksums import digest_file
from tests.commands import run
from tests.sealing.support import SIGNER, flip, record_of, require_program, seal, store_report, verify, write

STEPS = ("tags", "payload", "site only", "added", "digest", "signature", "chain")


def failing_steps(folder, signers, digest=None):
    require_program("sha256sum", "coreutils")
    lines = (folder / "README.txt").read_text().splitlines()
    commands = [line.removeprefix("    $ ") for line in lines if line.startswith("    $ ")]
    digest = digest or digest_file(folder / "tagmanifest-sha256.txt")
    env = os.environ | {"DIGEST": digest, "SIGNERS": str(signers), "SIGNER": SIGNER}
    return {
        step
        for step, command in zip(STEPS, commands, strict=True)
        if subprocess.run(["sh", "-c", command], cwd=folder, env=env, capture_output=True).returncode
    }


@pytest.mark.parametrize("name", ["2020-09-r1", "2020-10-r2"])
def test_a_whole_seal_passes_every_step_and_is_a_valid_bag(archive, signing, name):
    assert failing_steps(archive / name, signing[1]) == set()
    assert bagit.Bag(str(archive / name)).validate()


DAMAGE = {
    "record": (lambda folder: flip(folder / "seal.json"), {"tags"}),
    "input": (lambda folder: flip(folder / "data/inputs/site.toml"), {"payload"}),
    "page": (lambda folder: (folder / "data/site/index.html").unlink(), {"payload", "site only"}),
    "extra": (lambda folder: write(folder / "data/site/.extra", ""), {"added"}),
    "signature": (lambda folder: flip(folder / "tagmanifest-sha256.txt.sig"), {"signature"}),
    "list": (lambda folder: flip(folder / "tagmanifest-sha256.txt", 0), {"tags", "digest", "signature"}),
    "earlier seal": (lambda folder: shutil.rmtree(folder.with_name("2020-10-r1")), {"chain"}),
}


@pytest.mark.parametrize("part", DAMAGE)
def test_each_kind_of_damage_fails_its_step(archive, signing, part):
    folder, (damage, steps) = archive / "2020-10-r2", DAMAGE[part]
    digest = digest_file(folder / "tagmanifest-sha256.txt")
    damage(folder)
    assert failing_steps(folder, signing[1], digest) >= steps


def test_a_published_copy_lacks_only_its_inputs(archive, signing, tmp_path):
    run("publish", archive, tmp_path / "www")
    assert failing_steps(tmp_path / "www/2020-10-r2", signing[1]) == {"payload"}


def test_awkward_file_names_suit_every_tool(content, signing, tmp_path):
    names = ["100%25 done.json", "back\\slash.json", "line\nbreak.json", "é (2).json"]
    for day, name in enumerate(names, 12):
        store_report(content, f"2020-10-{day}", name=name)
    seal(content, tmp_path / "awkward", "--key", signing[0])
    folder = tmp_path / "awkward/2020-10-r1"
    assert len(record_of(folder)["renamed_inputs"]) == 3
    assert "%" not in (folder / "manifest-sha256.txt").read_text()
    assert failing_steps(folder, signing[1]) == set()
    assert bagit.Bag(str(folder)).validate()
    verify(folder, "--recompute", "--against", content)
