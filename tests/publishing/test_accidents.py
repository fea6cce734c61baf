import itertools
import re

import pytest

from generator.publishing.folder import FolderStorage
from generator.publishing.s3 import S3Storage
from generator.publishing.sftp import SftpStorage
from tests.commands import tree
from tests.publishing.test_publish import folder_of, latest, snapshots
from tests.sealing.accidents import start
from tests.sealing.support import verify
from tests.sealing.test_accidents import ACCIDENTS, accidents, visible


@ACCIDENTS
def test_readers_see_only_whole_snapshots_whenever_publish_stops(folder, sites, accident):
    folder.publish(sites[1])
    command = folder.command(sites[10], "--keep-days", 3)
    shown, results = set(), []
    for _ in accidents(folder.folder, command, accident):
        verify(folder.folder)
        shown.add(latest(folder))
        folder.publish(sites[10], "--keep-days", 3)
        results.append(visible(folder.folder))
    assert shown == {folder_of(sites[1]), folder_of(sites[10])}
    assert all(result == results[0] for result in results)
    assert snapshots(folder) == {folder_of(sites[10])}


@pytest.fixture
def cut_after(monkeypatch):
    """Lets so many writes through, in every kind of store, and fails the rest."""
    allowed = []
    for store in (FolderStorage, SftpStorage, S3Storage):

        def write(self, path, data, write=store.write):
            if allowed and not next(allowed[0], False):
                raise ConnectionResetError("The line was cut")
            write(self, path, data)

        monkeypatch.setattr(store, "write", write)

    def cut_after(writes):
        allowed[:] = [] if writes is None else [itertools.repeat(True, writes)]

    return cut_after


def test_an_interrupted_upload_resumes(target, sites, cut_after):
    target.publish(sites[1])
    cut_after(7)
    target.publish(sites[10], expect=1)
    assert latest(target) == folder_of(sites[1])
    assert "unfinished upload" in verify(target.folder)
    cut_after(None)
    arrived = len(tree(target.folder / folder_of(sites[10])))
    counts = re.findall(r"(?:Uploaded|Reused) (\d+)", target.publish(sites[10]).stderr)
    assert arrived >= 7
    assert sum(map(int, counts)) == len(tree(sites[10])) - arrived
    assert latest(target) == folder_of(sites[10])


def test_what_an_abandoned_upload_left_is_cleared_in_time(folder, sites, cut_after):
    cut_after(7)
    folder.publish(sites[1], expect=1)
    folder.put(".tallybook-uploads/2020-11-01-0123456789abcdef.partial", "half a file")
    cut_after(None)
    folder.publish(sites[12], "--keep-days", 5)
    assert snapshots(folder) == {folder_of(sites[12])}
    assert tree(folder.folder / ".tallybook-uploads") == {}


@pytest.mark.parametrize("kind", ["folder", "sftp"])
def test_runs_at_once_all_end_up_in_the_index(request, kind, sites, archive):
    target = request.getfixturevalue(kind)
    runs = [start(*target.command(source)) for source in (sites[12], sites[10], sites[10], archive)]
    assert [wait()[0] for wait in runs] == [0] * 4
    assert latest(target) == folder_of(sites[12])
    assert verify(target.folder).count(": OK") == 2 + 3 + 1


def test_a_run_that_is_overtaken_mends_the_pages_it_wrote(bucket, sites, monkeypatch):
    write = S3Storage.write

    def overtaken(store, path, data):
        if path == "latest.html":
            monkeypatch.setattr(S3Storage, "write", write)
            bucket.publish(sites[12])
        write(store, path, data)

    monkeypatch.setattr(S3Storage, "write", overtaken)
    bucket.publish(sites[10])
    assert latest(bucket) == folder_of(sites[12])
    assert verify(bucket.folder).count(": OK") == 3
