import os
import subprocess
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from generator.errors import UsageError
from generator.outputs import staging
from generator.outputs.checksums import digest_of, format_checksums, parse_checksums, write_checksums
from generator.outputs.staging import replacing_site
from tests.commands import tree


def pages(edition):
    names = ["index.html", "week/index.html", f"days/{edition}/rows.csv"]
    return {"site.json": b'{"generator": "tallybook"}'} | {name: f"{name} {edition}".encode() for name in names}


def write(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def build(out, edition, meanwhile=lambda: None):
    notes = []
    with replacing_site(out, notes.append) as draft:
        write(draft, pages(edition))
        meanwhile()
        write_checksums(draft, {name: digest_of(data) for name, data in pages(edition).items()})
    return notes


def files(out):
    return {name: data for name, data in tree(out).items() if name != "SHA256SUMS"}


@pytest.fixture(params=["exchange", "two renames"])
def out(request, tmp_path, monkeypatch):
    if request.param == "two renames":
        monkeypatch.setattr(staging, "_exchange", lambda one, other: False)
    build(tmp_path / "site", 1)
    return tmp_path / "site"


def test_a_new_site_replaces_the_old_and_leaves_only_its_lock(out):
    assert build(out, 2) == []
    assert files(out) == pages(2)
    assert not (out / "days/1").exists()
    assert set(tree(out.with_name(".site.tallybook"))) <= {"lock", ".gitignore"}


def test_a_failed_build_changes_nothing(out):
    with pytest.raises(ZeroDivisionError):
        build(out, 2, meanwhile=lambda: 1 / 0)
    assert files(out) == pages(1)
    assert not list(out.with_name(".site.tallybook").glob("draft-*"))


def test_other_peoples_files_are_carried_over(out):
    theirs = {"CNAME": b"reports.example.com", ".git/refs/main": b"abc", "days/1/.DS_Store": b"x"}
    write(out, theirs)
    (out / "elsewhere").symlink_to(out.parent / "missing")
    build(out, 2)
    assert files(out) == pages(2) | theirs
    assert (out / "elsewhere").is_symlink()


def test_edited_and_clashing_files_are_kept_under_another_name(out):
    write(out, {"index.html": b"edited", "days/2/rows.csv": b"mine"})
    notes = build(out, 2)
    assert files(out) == pages(2) | {"index.kept-1.html": b"edited", "days/2/rows.kept-1.csv": b"mine"}
    assert len(notes) == 2


def test_an_edit_is_kept_though_the_list_was_copied_after_it(out):
    build(out, 1)
    write(out, {"index.html": b"edited"})
    os.utime(out / "SHA256SUMS", (2**31, 2**31))
    build(out, 2)
    assert files(out) == pages(2) | {"index.kept-1.html": b"edited"}


def test_a_private_site_stays_private(out):
    out.chmod(0o750)
    build(out, 2)
    assert out.stat().st_mode & 0o777 == 0o750


def test_a_link_to_the_site_stays_a_link(out):
    (link := out.with_name("link")).symlink_to(out)
    build(link, 2)
    assert link.is_symlink()
    assert files(out) == pages(2)


def test_two_builds_take_turns(out):
    second = threading.Thread(target=build, args=(out, 3))
    build(out, 2, meanwhile=lambda: (second.start(), second.join(0.2)))
    second.join()
    assert files(out) == pages(3)


@pytest.mark.parametrize("theirs", [{"thesis.txt": b"x"}, {"site.json": b"{}", "SHA256SUMS": b""}])
def test_somebody_elses_folder_is_refused(tmp_path, theirs):
    write(tmp_path / "documents", theirs)
    with pytest.raises(UsageError, match="not a Tallybook site"):
        build(tmp_path / "documents", 1)
    assert tree(tmp_path / "documents") == theirs
    assert [path.name for path in tmp_path.iterdir()] == ["documents"]


def test_the_current_folder_is_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UsageError, match="Choose a folder inside it"):
        build(tmp_path, 1)


def test_sha256sum_checks_our_list(tmp_path):
    awkward = {"a b.txt": b"1", "back\\slash": b"2", "line\nbreak": b"3", "é/100%.csv": b"4"}
    write(tmp_path, awkward)
    write_checksums(tmp_path, {name: digest_of(data) for name, data in awkward.items()})
    checked = subprocess.run(["sha256sum", "--strict", "-c", "SHA256SUMS"], cwd=tmp_path, capture_output=True)
    assert (checked.returncode, checked.stdout.count(b": OK")) == (0, 4)


@given(st.sets(st.text(st.characters(codec="utf-8", exclude_characters="/\0."), min_size=1)))
def test_any_name_survives_the_list(names):
    digests = dict.fromkeys(names, "0" * 64)
    assert parse_checksums(format_checksums(digests)) == digests


@pytest.mark.parametrize("path", ["../x", "/etc/x", "a//b", "a/./b"])
def test_a_list_cannot_point_outside_its_folder(path):
    with pytest.raises(ValueError, match="line 1"):
        parse_checksums(f"{'0' * 64}  {path}\n".encode())
