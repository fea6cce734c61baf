import os
import re
import shutil
import sys

import pytest

from generator.outputs.checksums import digest_file
from generator.sealing.index import may_be_shortcut
from tests.commands import run, tree
from tests.sealing.support import SECRET, SIGNER, TODAY, build, flip, seal, store_report, verify, write

BASE = "https://intranet.example.com/reports"


def folder_of(site):
    as_of = re.search(r'"as_of": ?"(.*?)"', (site / "site.json").read_text())[1]
    return f"snapshots/{as_of}-{digest_file(site / 'SHA256SUMS')[:12]}"


def latest(target):
    return re.search(r'url=(.*?)/index.html"', (target.fetch() / "latest.html").read_text())[1]


def snapshots(target):
    return {"/".join(path.split("/")[:2]) for path in target.files() if path.startswith("snapshots/")}


def test_each_snapshot_gets_its_own_address_once(target, sites):
    printed = target.publish(sites[10], "--base-url", f"{BASE}/").stdout
    assert printed == f"{BASE}/{folder_of(sites[10])}/index.html\n"
    assert "still leads to" in target.publish(sites[1]).stderr
    before = target.files()
    assert "Nothing to upload" in target.publish(sites[10]).stderr
    assert target.files() == before
    assert latest(target) == folder_of(sites[10])
    for day in (1, 10):
        assert tree(target.folder / folder_of(sites[day])) == tree(sites[day])
        assert folder_of(sites[day]).encode() in before["index.html"]
    verify(target.folder)


def test_an_archive_is_published_without_its_inputs_and_still_verifies(target, archive, signing):
    write(archive / "2020-10-r2/data/site/dropped here.txt", SECRET)
    assert target.publish(archive).stdout.endswith("/2020-10-r2/data/site/index.html\n")
    files = target.files()
    stand_ins = [path for path, data in files.items() if "data/inputs" in path or SECRET.encode() in data]
    assert sorted(stand_ins) == [f"{name}/data/inputs.html" for name in ("2020-09-r1", "2020-10-r1", "2020-10-r2")]
    assert all(b"Inputs withheld" in files[path] and b".json" not in files[path] for path in stand_ins)
    digest = digest_file(archive / "2020-10-r2/tagmanifest-sha256.txt")
    output = verify(target.folder, "--signers", signing[1], "--expect", digest)
    assert output.count("inputs are withheld") == output.count(f"signed by {SIGNER}") == 3
    assert b"withheld" in files["index.html"]


def test_only_what_is_missing_is_sent_again(target, sites):
    target.publish(sites[1])
    target.remove(f"{folder_of(sites[1])}/site.json")
    target.put(f"{folder_of(sites[1])}/index.html", "cut short")
    assert "Uploaded 2 files" in target.publish(sites[1]).stderr
    verify(target.fetch())


def test_pruning_takes_only_old_snapshots_and_only_their_own_files(target, sites):
    theirs = ["snapshots/2020-01-01-0123456789ab/SHA256SUMS", f"{folder_of(sites[1])}/minutes.txt", "robots.txt"]
    target.publish(sites[1])
    target.publish(sites[10])
    for path in theirs:
        target.put(path, "theirs")
    assert "Pruned" in target.publish(sites[12], "--keep-days", 2).stderr
    files = target.files()
    kept = (folder_of(sites[10]), folder_of(sites[12]), "catalogue/", "index.html", "latest.html")
    assert {path for path in files if not (path.startswith(kept) or may_be_shortcut(path))} == set(theirs)
    assert f"{folder_of(sites[10])}/index.html" in files
    assert folder_of(sites[1]).encode() not in files["index.html"]


def test_somebody_elses_index_is_never_overwritten(target, sites):
    target.put("index.html", "The intranet's home page")
    assert "did not write it" in target.publish(sites[1], expect=2).output
    assert list(target.files()) == ["index.html"]


def test_seals_and_the_newest_snapshot_are_never_pruned(folder, sites, archive):
    for source in (sites[1], sites[12], archive):
        folder.publish(source, "--keep-days", 0)
    assert snapshots(folder) == {latest(folder)} == {folder_of(sites[12])}
    assert not (folder.folder / folder_of(sites[1])).exists()
    assert verify(folder.folder).count("withheld") == 3


def test_a_dry_run_changes_nothing(folder, sites):
    folder.publish(sites[1], "--dry-run")
    assert not folder.folder.exists()
    folder.publish(sites[1])
    before = folder.files()
    planned = folder.publish(sites[12], "--keep-days", 1, "--dry-run")
    assert folder.files() == before
    done = folder.publish(sites[12], "--keep-days", 1)
    assert re.sub(r"Would (upload|reus|prun)e?", lambda verb: f"{verb[1].title()}ed", planned.output) == done.output


def test_of_one_days_snapshots_the_last_published_is_the_newest(folder, content, tmp_path):
    first = build(content, tmp_path / "first")
    store_report(content, "2020-10-05")
    for site in (first, build(content, tmp_path / "second"), first):
        folder.publish(site)
        assert latest(folder) == folder_of(site)


def test_a_snapshot_deleted_by_hand_drops_out(folder, sites):
    folder.publish(sites[12])
    shutil.rmtree(folder.folder / folder_of(sites[12]))
    folder.publish(sites[10])
    assert latest(folder) == folder_of(sites[10])


def test_a_web_server_can_read_a_published_seal(folder, archive):
    umask = os.umask(0o022)
    folder.publish(archive)
    os.umask(umask)
    assert all(path.stat().st_mode & 0o004 for path in folder.folder.rglob("*"))


@pytest.mark.parametrize("name", ["data/site/index.html", "tagmanifest-sha256.txt.sig", "README.txt"])
def test_a_damaged_source_is_refused_before_anything_is_sent(folder, archive, name):
    flip(archive / "2020-10-r2" / name)
    assert name in folder.publish(archive, expect=1).output
    assert not folder.folder.exists()


def test_damage_to_a_published_copy_shows(folder, archive, sites):
    folder.publish(archive)
    folder.publish(sites[1])
    assert "withheld" in verify(folder.folder / "2020-10-r2", "--recompute", expect=1)
    card = next(folder.folder.glob("catalogue/*.json"))
    names = ["2020-09-r1/INPUTS-WITHHELD.txt", f"{folder_of(sites[1])}/site.json", "latest.html", card]
    for name in names:
        flip(folder.folder / name)
    assert verify(folder.folder, expect=1).count("changed: ") == len(names)


def test_an_archive_cannot_pass_off_lost_inputs_as_withheld(folder, archive):
    folder.publish(archive)
    shutil.rmtree(archive / "2020-09-r1")
    shutil.copytree(folder.folder / "2020-09-r1", archive / "2020-09-r1")
    assert "missing: data/inputs/site.toml" in verify(archive, expect=1)


def test_a_published_seal_is_never_replaced(folder, archive, content, tmp_path):
    folder.publish(archive)
    before = folder.files()
    seal(content, tmp_path / "another")
    assert "another archive" in folder.publish(tmp_path / "another", expect=2).output
    assert folder.files() == before


def test_one_systems_readers_are_not_led_to_all(folder, sites, content, tmp_path):
    folder.publish(sites[1])
    site = build(content, tmp_path / "risk", TODAY, "--system", "Risk")
    assert "its own folder" in folder.publish(site, expect=2).output


@pytest.mark.parametrize(
    ("place", "cause"),
    [
        ("", "is not a target"),
        ("host:/srv/www", "is not a target"),
        ("ftp://127.0.0.1/www", "cannot publish to ftp://"),
        ("sftp://127.0.0.1", "does not name a host and a folder"),
        (f"sftp://user:{SECRET}@127.0.0.1/www", "holds a password"),
        ("s3://", "s3://bucket/folder"),
        (".", "inside the other"),
        ("archive/www", "inside the other"),
    ],
)
def test_a_wrong_target_is_explained(archive, monkeypatch, place, cause):
    monkeypatch.chdir(archive.parent)
    output = run("publish", archive, place, expect=2).output
    assert cause in output
    assert SECRET not in output


def test_content_and_single_seals_are_not_published(folder, content, archive):
    assert "is not a site or an archive" in folder.publish(content, expect=2).output
    assert "Publish its archive" in folder.publish(archive / "2020-10-r2", expect=2).output


def test_a_missing_extra_is_named(sites, monkeypatch):
    monkeypatch.delitem(sys.modules, "generator.publishing.sftp", raising=False)
    monkeypatch.setitem(sys.modules, "paramiko", None)
    assert "pip install '.[sftp]'" in run("publish", sites[1], "sftp://127.0.0.1:1/www", expect=2).output
