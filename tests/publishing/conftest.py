import os

import pytest

from tests.publishing.servers import Bucket, Folder, Sftp, s3_server, ssh_server
from tests.sealing.support import archive, build, content, original, signing

__all__ = ["archive", "content", "original", "signing"]


@pytest.fixture(scope="session")
def sites(original):
    """By the day of November on which each was built."""
    return {day: build(original / "content", original / f"site-{day}", f"2020-11-{day:02}") for day in (1, 10, 12)}


@pytest.fixture(scope="package")
def sshd(tmp_path_factory):
    with ssh_server(tmp_path_factory.mktemp("sshd")) as server:
        yield server


@pytest.fixture(scope="package")
def s3_environment():
    with s3_server() as environment:
        yield environment


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path / "www/our reports")


@pytest.fixture
def sftp(tmp_path, sshd):
    return Sftp(tmp_path / "www/our reports", *sshd)


@pytest.fixture
def bucket(tmp_path, s3_environment, monkeypatch):
    for name in list(os.environ):
        if name.startswith("AWS_") or name.upper().endswith("_PROXY"):
            monkeypatch.delenv(name)
    for name, value in s3_environment.items():
        monkeypatch.setenv(name, value)
    bucket = Bucket(tmp_path / "mirror", s3_environment)
    yield bucket
    bucket.client.close()


@pytest.fixture(params=["folder", "sftp", "bucket"])
def target(request):
    return request.getfixturevalue(request.param)
