"""Small content, keys and archives for the tests of seal, verify and publish."""

import json
import os
import shutil
import subprocess

import pytest

from tests.commands import run

TODAY = "2020-11-05"
SIGNER = "reports@example.com"
SECRET = "hunter2-never-published"


def require_program(name, package):
    """Skips the test when the program is not installed, or fails it under CI."""
    if path := shutil.which(name, path=os.pathsep.join([os.environ["PATH"], "/usr/sbin"])):
        return path
    give_up = pytest.fail if os.environ.get("CI") else pytest.skip
    return give_up(f"This test needs {name}. On Debian, install {package}.")


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def store_report(content, day, state="complete", name=None, **item):
    items = [
        {"key": "CURVES|GAS", "id": "GAS", "group": "CURVES", "state": "complete"},
        {"key": "CURVES|POWER", "id": "POWER", "group": "CURVES", "state": state, "preview": SECRET} | item,
    ]
    data = {"name": "Risk", "system": "Risk", "ondate": day, "items": items}
    record = {"_id": f"INTEGRATION_RISK:{day}", "ondate": day, "data": data}
    write(content / "deliveries" / (name or f"INTEGRATION_RISK_{day}.json"), json.dumps(record))


def make_content(content):
    """Two report days in each of September and October 2020, and one failed item."""
    write(content / "site.toml", f'title = "Harbourview Energy"\n# {SECRET}\n')
    for day in ("2020-09-01", "2020-09-02", "2020-10-01"):
        store_report(content, day)
    store_report(content, "2020-10-02", "failed", message="Rejected")
    (content / "executions").mkdir()
    return content


def make_key(folder, name):
    """A private key, and the allowed-signers file that trusts it."""
    keygen = require_program("ssh-keygen", "openssh-client")
    subprocess.run([keygen, "-q", "-t", "ed25519", "-N", "", "-C", "", "-f", folder / name], check=True)
    write(folder / f"{name}.signers", f"{SIGNER} {(folder / f'{name}.pub').read_text()}")
    return folder / name, folder / f"{name}.signers"


def seal(content, archive, *arguments, expect=0, as_of=TODAY):
    return run("seal", content, "--archive", archive, "--as-of", as_of, *arguments, expect=expect).output


def verify(path, *arguments, expect=0):
    return run("verify", path, *arguments, expect=expect).output


def build(content, site, as_of=TODAY, *arguments, expect=0):
    run("build", content, "--out", site, "--period", "last-month", "--as-of", as_of, *arguments, expect=expect)
    return site


def seals_in(archive):
    return sorted(path.name for path in archive.glob("*-r*"))


def record_of(folder):
    return json.loads((folder / "seal.json").read_text())


def flip(path, position=None):
    data = bytearray(path.read_bytes())
    data[len(data) // 2 if position is None else position] ^= 1
    path.write_bytes(data)


@pytest.fixture
def content(tmp_path):
    return make_content(tmp_path / "content")


@pytest.fixture(scope="session")
def signing(tmp_path_factory):
    return make_key(tmp_path_factory.mktemp("keys"), "key")


@pytest.fixture(scope="session")
def original(tmp_path_factory, signing):
    """Signed seals of September, October, and October again after a late confirmation, beside their content."""
    folder = tmp_path_factory.mktemp("original")
    content, archive = make_content(folder / "content"), folder / "archive"
    seal(content, archive, "--key", signing[0], "--period", "2020-09")
    seal(content, archive, "--key", signing[0])
    store_report(content, "2020-10-02")
    seal(content, archive, "--key", signing[0])
    return folder


@pytest.fixture
def archive(original, tmp_path):
    return shutil.copytree(original / "archive", tmp_path / "archive")
