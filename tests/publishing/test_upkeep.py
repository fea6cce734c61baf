"""A target that is used night after night: by more than one site, with wrong dates, and with damage on the host."""

import json
import re
from datetime import UTC, datetime

import pytest

from generator.publishing.s3 import S3Storage
from generator.sealing.index import catalogue_path
from tests.builders import Content
from tests.commands import tree
from tests.publishing.servers import Sftp, ssh_server
from tests.publishing.test_publish import folder_of, latest, snapshots
from tests.sealing.support import build, make_content, seal, store_report, verify, write

SHARED = "assets/site.css"


@pytest.fixture(scope="module")
def other_site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("other")
    write(make_content(folder / "content") / "site.toml", 'title = "Another firm"\n')
    return build(folder / "content", folder / "site", "2020-11-20")


@pytest.fixture(scope="module")
def mistyped(original):
    return build(original / "content", original / "mistyped", "2120-11-11")


def zero(target, path):
    target.put(path, "\0" * (target.fetch() / path).stat().st_size)


def test_pruning_in_another_sites_target_is_refused(target, sites, other_site):
    target.publish(sites[1])
    before = target.files()
    assert "'Harbourview Energy'" in target.publish(other_site, "--keep-days", 1, expect=2).output
    assert target.files() == before


def test_two_sites_with_the_default_title_prune_only_their_own(folder, tmp_path):
    def published(system, day, *options):
        content = Content(tmp_path / system)
        content.report("2020-10-02", "sent", system=system)
        site = build(content.path, tmp_path / f"{system}-{day}", f"2020-11-{day:02}")
        return folder.publish(site, *options).output

    published("North", 3)
    published("South", 4)
    published("North", 19)
    published("South", 29)
    output = published("North", 20, "--keep-days", 2)
    assert "kept 1 old snapshot with this title" in output
    assert sorted(path.name[8:10] for path in folder.folder.glob("snapshots/*")) == ["04", "19", "20", "29"]


def test_sites_that_share_a_target_prune_only_their_own(folder, sites, other_site):
    folder.publish(sites[1])
    folder.publish(sites[10])
    next(folder.folder.glob("catalogue/2020-11-01-*.json")).unlink()
    assert "also holds snapshots of 'Harbourview Energy'" in folder.publish(other_site).stderr
    assert "Pruned" not in folder.publish(other_site, "--keep-days", 0).stderr
    folder.publish(sites[12], "--keep-days", 2)
    assert snapshots(folder) == {folder_of(site) for site in (sites[10], sites[12], other_site)}


def test_files_zeroed_on_the_host_are_repaired(target, sites, archive):
    for source in (sites[1], archive):
        target.publish(source)
    before = target.files()
    in_snapshot = [f"{folder_of(sites[1])}/{name}" for name in ("index.html", "SHA256SUMS")]
    in_seal = ["2020-10-r1/data/site/index.html", "2020-10-r1/tagmanifest-sha256.txt"]
    card = next(path for path in before if path.startswith("catalogue/2020-11-01"))
    for path in (*in_snapshot, *in_seal, card, "index.html", "latest.html"):
        zero(target, path)
    said = target.publish(sites[1]).stderr + target.publish(archive).stderr
    assert set(re.findall(r"Repaired (\S+),", said)) == {*in_snapshot, *in_seal}
    assert target.files() == before


def test_unchanged_files_are_not_sent_again(target, sites):
    target.publish(sites[1])
    unchanged = [data for data in tree(sites[10]).values() if data in tree(sites[1]).values()]
    assert f"Reused {len(unchanged)} files" in target.publish(sites[10], "--keep-days", 0).stderr
    assert snapshots(target) == {folder_of(sites[10])}
    assert tree(target.folder / folder_of(sites[10])) == tree(sites[10])


@pytest.mark.parametrize("kind", ["folder", "sftp"])
def test_damage_to_a_linked_file_is_not_passed_on_but_mended_in_every_snapshot(request, kind, sites):
    target = request.getfixturevalue(kind)
    target.publish(sites[1])
    target.publish(sites[10])
    assert (target.folder / folder_of(sites[1]) / SHARED).samefile(target.folder / folder_of(sites[10]) / SHARED)
    zero(target, f"{folder_of(sites[1])}/{SHARED}")
    assert target.publish(sites[12]).stderr.count("Repaired") == 2
    verify(target.folder)


def test_a_server_that_makes_no_links_is_sent_every_file(tmp_path, sites):
    with ssh_server(tmp_path, "internal-sftp -P hardlink") as server:
        target = Sftp(tmp_path / "www", *server)
        target.publish(sites[1])
        assert f"Uploaded {len(tree(sites[10]))} files" in target.publish(sites[10]).stderr
    verify(target.folder)


def test_a_bucket_is_checked_without_downloading_the_site(bucket, sites, monkeypatch):
    bucket.publish(sites[1])
    fetched, read = [], S3Storage.read
    monkeypatch.setattr(S3Storage, "read", lambda store, path: fetched.append(path) or read(store, path))
    bucket.publish(sites[10])
    assert {path.split("/", 2)[2] for path in fetched if path.startswith("snapshots/")} == {"SHA256SUMS"}
    assert bucket.get(f"{folder_of(sites[10])}/{SHARED}")["ContentType"] == "text/css; charset=utf-8"


def test_a_day_in_the_future_neither_pins_the_stable_address_nor_expires_the_rest(target, sites, mistyped):
    target.publish(sites[1])
    target.publish(sites[10])
    assert "is in the future" in target.publish(mistyped, "--keep-days", 30).stderr
    assert snapshots(target) == {folder_of(site) for site in (sites[1], sites[10], mistyped)}
    target.publish(sites[12])
    assert latest(target) == folder_of(sites[12])


def test_a_mistyped_day_does_not_take_over_when_it_comes_and_expires_in_its_turn(folder, sites, monkeypatch):
    def publish_on(day, site, *options):
        monkeypatch.setattr("generator.cli.publish.now", lambda: datetime(2020, 11, day, tzinfo=UTC))
        folder.publish(site, *options)

    publish_on(2, sites[12])
    publish_on(13, sites[10])
    assert latest(folder) == folder_of(sites[10])
    publish_on(13, sites[10], "--keep-days", 7)
    assert snapshots(folder) == {folder_of(sites[10])}


def test_a_future_day_is_noticed_on_a_card_that_does_not_say_so(folder, sites, mistyped):
    folder.publish(mistyped)
    card = next(folder.folder.glob("catalogue/*.json"))
    unmarked = json.dumps(json.loads(card.read_text()) | {"published_early": None})
    card.unlink()
    folder.put(catalogue_path(card.name.partition(".")[0], unmarked.encode(), "json"), unmarked)
    folder.publish(sites[1])
    assert latest(folder) == folder_of(sites[1])


def test_the_index_names_unreadable_files_and_tells_one_days_snapshots_apart(folder, content, tmp_path):
    folder.publish(build(content, tmp_path / "first"))
    store_report(content, "2020-10-05")
    write(content / "deliveries/<cut>.json", '{"data": ')
    folder.publish(build(content, tmp_path / "second", expect=3))
    seal(content, tmp_path / "archive", "--allow-unreadable", expect=3)
    folder.publish(tmp_path / "archive")
    page = (folder.folder / "index.html").read_text()
    assert page.count("<code>deliveries/&lt;cut&gt;.json</code>") == 2
    assert re.findall(r"\d of 2|superseded", page) == ["2 of 2", "1 of 2", "superseded"]
