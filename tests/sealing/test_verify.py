import json
import re
import shutil

import pytest

from generator.outputs.checksums import digest_file, format_checksums, parse_checksums
from generator.sealing.bag import FORMAT
from generator.sealing.figures import compare_figures
from tests.commands import tree
from tests.sealing.support import SIGNER, build, flip, make_key, seal, store_report, verify, write

NEWEST = "2020-10-r2"
SIGNATURE = "tagmanifest-sha256.txt.sig"


def forge(folder, path, change):
    """Edits a file as a forger would, mending every list that names it."""
    (folder / path).write_text(change((folder / path).read_text()))
    for manifest in ("manifest-sha256.txt", "tagmanifest-sha256.txt"):
        names = parse_checksums((folder / manifest).read_bytes())
        (folder / manifest).write_bytes(format_checksums({name: digest_file(folder / name) for name in names}))


def one_of_each_part(folder):
    """Every tag file, and a file from each of some payload folders."""
    tags = [path.name for path in folder.iterdir() if path.is_file()]
    site = ["data/site/index.html", "data/site/SHA256SUMS", "data/site/2020-10/summary.json"]
    return [*tags, *site, "data/inputs/site.toml", "data/inputs/deliveries/INTEGRATION_RISK_2020-10-01.json"]


@pytest.mark.parametrize("position", [0, None, -1], ids=["first byte", "middle", "last byte"])
def test_every_flipped_file_is_named(archive, position):
    folder = archive / NEWEST
    for name in one_of_each_part(folder):
        flip(folder / name, position)
        assert name in verify(folder, expect=1)
        flip(folder / name, position)
    assert "Found no difference" in verify(folder)


def test_every_removed_file_is_named(archive, tmp_path):
    folder = archive / NEWEST
    for name in one_of_each_part(folder):
        (folder / name).rename(tmp_path / "aside")
        assert f"missing: {name}\n" in verify(archive, expect=1)
        (tmp_path / "aside").rename(folder / name)


@pytest.mark.parametrize("name", ["x", ".x", "data/x", "data/site/x", "data/inputs/x", "data/inputs/executions/a/x"])
def test_every_added_file_is_named(archive, name):
    write(archive / NEWEST / name, "")
    assert f"added: {name}\n" in verify(archive, expect=1)


def test_a_link_in_place_of_a_file_is_a_change(archive, tmp_path):
    page = archive / NEWEST / "data/site/index.html"
    page.symlink_to(page.rename(tmp_path / "elsewhere"))
    assert "changed: data/site/index.html" in verify(archive, expect=1)


def test_a_file_name_cannot_forge_a_line(archive):
    write(archive / NEWEST / "x\nFound no difference.", "")
    assert "\nFound no difference." not in verify(archive, expect=1)


def test_a_site_is_checked_against_its_list(content, tmp_path, signing):
    site = build(content, tmp_path / "site")
    assert "No signature was checked" in verify(site, "--expect", digest_file(site / "SHA256SUMS"))
    assert "no signature" in verify(site, "--signers", signing[1], expect=1)
    verify(site, "--recompute", expect=2)
    flip(site / "index.html")
    (site / "site.json").rename(site / "other.json")
    assert "changed: index.html\n  added: other.json\n  missing: site.json" in verify(site, expect=1)


def test_other_folders_are_refused(content):
    assert "is not a site, a seal or an archive" in verify(content, expect=2)
    verify(content / "missing", expect=2)


def test_it_says_whose_signature_was_checked(archive, signing, tmp_path):
    assert verify(archive, "--signers", signing[1]).count(f"signed by {SIGNER}") == 3
    assert verify(archive).count("The signer was not checked") == 3
    assert verify(archive, "--signers", make_key(tmp_path, "stranger")[1], expect=1).count("unknown signer") == 3


def test_a_key_allowed_for_something_else_is_not_trusted(archive, signing, tmp_path):
    write(tmp_path / "signers", signing[1].read_text().replace(" ", ' namespaces="git" ', 1))
    assert "unknown signer" in verify(archive, "--signers", tmp_path / "signers", expect=1)


def test_signers_demand_a_signature(content, tmp_path, signing):
    seal(content, tmp_path / "unsigned")
    assert "No signature was checked" in verify(tmp_path / "unsigned")
    assert "no signature" in verify(tmp_path / "unsigned", "--signers", signing[1], expect=1)


def test_a_forger_who_mends_the_lists_is_caught_three_ways(archive):
    folder = archive / NEWEST
    digest = digest_file(folder / "tagmanifest-sha256.txt")

    def flatter(text):
        summary = json.loads(text)
        summary["deliveries"]["sent"] = 40
        return json.dumps(summary)

    forge(folder, "data/site/2020-10/summary.json", flatter)
    assert "bad signature" in verify(folder, expect=1)
    (folder / SIGNATURE).unlink()
    forge(folder, "seal.json", lambda text: text.replace('"signed": true', '"signed": false'))
    verify(folder)
    assert "unexpected digest" in verify(archive, "--expect", digest, expect=1)
    assert "deliveries.sent: sealed as 40, recomputed as 4" in verify(folder, "--recompute", expect=1)


@pytest.mark.parametrize("name", ["2020-09-r1", "2020-10-r1"])
def test_the_chain_shows_a_removed_seal(archive, name):
    shutil.rmtree(archive / name)
    assert f"missing: the seal {name}" in verify(archive, expect=1)


def test_the_chain_shows_a_replaced_or_renamed_seal(archive):
    forge(archive / "2020-09-r1", "data/site/index.html", str.upper)
    (archive / NEWEST).rename(archive / "2020-10-r3")
    output = verify(archive, expect=1)
    assert "replaced: 2020-09-r1" in output
    assert "renamed: 2020-10-r3" in output


def test_a_removed_newest_seal_shows_in_the_index_and_by_its_digest(archive, content):
    digest = digest_file(archive / NEWEST / "tagmanifest-sha256.txt")
    shutil.rmtree(archive / NEWEST)
    assert f"missing: {NEWEST}/" in verify(archive, expect=1)
    (archive / "index.html").unlink()
    seal(content, archive)
    verify(archive)
    assert "unexpected digest" in verify(archive, "--expect", digest, expect=1)


def test_an_older_digest_is_told_from_a_wrong_one(archive):
    digest = digest_file(archive / "2020-09-r1/tagmanifest-sha256.txt")
    output = verify(archive, "--expect", digest)
    assert "The digest is that of 2020-09-r1" in output
    assert "Sealed later, and not covered by it: 2020-10-r1, 2020-10-r2." in output
    assert "that of 2020-09-r1, which is not the newest" in verify(archive, "--expect", digest, "--newest", expect=1)
    verify(archive, "--expect", digest_file(archive / NEWEST / "tagmanifest-sha256.txt"), "--newest")
    verify(archive, "--newest", expect=2)
    verify(archive / "2020-09-r1", "--expect", digest.upper())
    verify(archive, "--expect", "", expect=2)


def test_an_older_digest_covers_the_seals_before_it_and_names_its_successor(archive):
    digest = digest_file(archive / "2020-10-r1/tagmanifest-sha256.txt")
    assert "2020-10-r1 is superseded by 2020-10-r2" in verify(archive, "--expect", digest)
    shutil.rmtree(archive / "2020-09-r1")
    assert "missing: the seal 2020-09-r1" in verify(archive, "--expect", digest, expect=1)


def test_a_seal_from_outside_the_chain_cannot_pass_for_an_earlier_one(archive, content, tmp_path):
    seal(content, tmp_path / "other", "--period", "2020-08")
    stranger = shutil.copytree(tmp_path / "other/2020-08-r1", archive / "2020-08-r1")
    forge(stranger, "seal.json", lambda text: text.replace('"number": 1', '"number": 0'))
    assert "unchained: 2020-08-r1" in verify(archive, expect=1)


def test_the_top_of_an_archive_is_checked_too(archive):
    flip(archive / "index.html")
    flip(style := next(archive.glob("catalogue/*.css")))
    write(archive / "extra.html", "")
    output = verify(archive, expect=1)
    for line in ("changed: index.html", f"changed: catalogue/{style.name}", "added: extra.html"):
        assert line in output


def test_a_later_format_asks_for_an_upgrade(archive):
    forge(archive / NEWEST, "seal.json", lambda text: text.replace(f'"format": {FORMAT}', '"format": 99'))
    assert "Upgrade Tallybook" in verify(archive, expect=1)


def test_recomputing_needs_no_empty_folders_and_changes_nothing(archive):
    (archive / NEWEST / "data/inputs/executions").rmdir()
    before = tree(archive)
    assert verify(archive, "--recompute").count("every figure agrees") == 3
    assert tree(archive) == before


def test_recomputing_shows_a_forged_verdict_and_fails_its_findings_and_main_figures(content, tmp_path):
    store_report(content, "2020-10-05", "failed")
    seal(content, tmp_path / "archive")

    def whitewash(text):
        summary = json.loads(text)
        summary["headlines"][0]["value"] = 100
        return json.dumps(summary | {"verdict": "Nothing needs attention.", "findings": []})

    forge(tmp_path / "archive/2020-10-r1", "data/site/2020-10/summary.json", whitewash)
    output = verify(tmp_path / "archive/2020-10-r1", "--recompute", expect=1)
    assert "main_figures[deliveries.items_sent].value: sealed as 100," in output
    assert re.search(r"findings_by_kind.[-\w]+: sealed as none, recomputed as 1", output)
    assert re.search(r"as sealed: +Nothing needs attention.\n.*as recomputed: (?!Nothing)", output)


def test_against_shows_what_changed_since_the_newest_revision(original, archive, content):
    assert verify(archive, "--against", original / "content").count("are as sealed") == 2
    store_report(content, "2020-10-05")
    output = verify(archive, "--against", content, expect=1)
    assert "deliveries.expected: 4 -> 6" in output
    assert "added: deliveries/INTEGRATION_RISK_2020-10-05.json" in output
    assert "2020-09-r1: OK" in output


def test_new_keys_and_new_wording_are_not_differences():
    sealed = {"unreadable": [], "verdict": "Good.", "findings": [], "deliveries": {"sent": 3, "share": 0.1 + 0.2}}
    later = sealed | {"verdict": "Fine.", "findings": [{"count": 1}], "deliveries": {"sent": 3, "share": 0.3, "new": 1}}
    assert compare_figures(sealed, later, with_new=False) == []
    assert list(map(str, compare_figures(later, sealed, with_new=False))) == ["deliveries.new: 1 -> none"]
