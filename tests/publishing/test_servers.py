"""What is particular to SFTP and to S3."""

import pytest

from generator.publishing.sftp import SshChannel
from tests.commands import run
from tests.publishing.servers import HOST, Sftp, free_port, ssh_server
from tests.publishing.test_publish import folder_of, latest
from tests.sealing.support import make_key, verify, write


@pytest.mark.parametrize("known", ["no key", "another key"])
def test_an_unknown_host_key_is_refused_whatever_the_configuration_says(sshd, sites, tmp_path, known):
    port, config = sshd
    other = make_key(tmp_path, "other")[0].with_suffix(".pub").read_text()
    write(tmp_path / "known_hosts", f"[{HOST}]:{port} {other}" if known == "another key" else "")
    lax = f"StrictHostKeyChecking no\nUserKnownHostsFile {tmp_path / 'known_hosts'}\n"
    write(tmp_path / "config", lax + config.read_text())
    target = Sftp(tmp_path / "www", port, tmp_path / "config")
    assert "add it to known_hosts" in target.publish(sites[1], expect=1).output
    assert not target.folder.exists()


def test_a_server_that_is_down_is_explained(sshd, sites, tmp_path):
    assert "Connection refused" in Sftp(tmp_path / "www", free_port(), sshd[1]).publish(sites[1], expect=1).output


def test_a_server_without_atomic_renames_works(sites, tmp_path):
    with ssh_server(tmp_path, "internal-sftp -P posix-rename") as server:
        target = Sftp(tmp_path / "www", *server)
        target.publish(sites[1])
        target.publish(sites[10])
    assert latest(target) == folder_of(sites[10])
    verify(target.folder)


def test_a_server_that_refuses_writes_leaves_the_target_as_it_was(folder, sites, tmp_path):
    folder.publish(sites[1])
    before = folder.files()
    with ssh_server(tmp_path, "internal-sftp -P write") as server:
        assert "Permission denied" in Sftp(folder.folder, *server).publish(sites[10], expect=1).output
    assert folder.files() == before


def test_a_connection_that_drops_is_explained_and_the_next_run_finishes(sftp, sites, monkeypatch):
    send = SshChannel.send

    def drop_in_a_large_file(channel, data):
        if len(data) > 32_000:
            channel._process.kill()
        return send(channel, data)

    with monkeypatch.context() as patch:
        patch.setattr(SshChannel, "send", drop_in_a_large_file)
        assert "publish again" in sftp.publish(sites[1], expect=1).output
    assert not (sftp.folder / "latest.html").exists()
    sftp.publish(sites[1])
    verify(sftp.folder)


def test_objects_get_types_that_a_browser_accepts(bucket, sites):
    bucket.publish(sites[1])
    types = {path.rpartition(".")[2].rpartition("/")[2]: bucket.get(path)["ContentType"] for path in bucket.files()}
    expected = {"html": "text/html", "css": "text/css", "js": "text/javascript", "csv": "text/csv"}
    for suffix, kind in (expected | {"SHA256SUMS": "text/plain"}).items():
        assert types[suffix] == f"{kind}; charset=utf-8"
    assert types["json"] == "application/json"
    assert bucket.get("latest.html")["CacheControl"] == "no-cache"


def test_a_missing_bucket_is_explained(bucket, sites):
    assert "Check that the bucket exists" in run("publish", sites[1], "s3://no-such-bucket/x", expect=1).output
