import shutil

import pytest

from tests.commands import tree
from tests.sealing.accidents import start, telling_steps
from tests.sealing.support import TODAY, build, seal, seals_in, store_report, verify, write

ACCIDENTS = pytest.mark.parametrize("accident", ["kill", "full disk"])


def accidents(folder, command, accident):
    """Puts `folder` back as it was, has the accident, and yields; for each of many steps."""
    before = shutil.copytree(folder, folder.with_name("before"))
    for step in telling_steps(start(*command)()[2]):
        shutil.rmtree(folder)
        shutil.copytree(before, folder)
        code, output, _ = start(*command, accident=accident, step=step)()
        assert code in (None, 0) or (code == 1 and ("No space left" in output or "free disk space" in output)), output
        yield code


def visible(folder):
    return {path: data for path, data in tree(folder).items() if not path.startswith(".")}


@ACCIDENTS
def test_a_site_is_the_old_or_the_new_one_whenever_a_build_stops(content, tmp_path, accident):
    site = build(content, tmp_path / "www/site")
    write(site / "CNAME", "reports.example.com")
    old = tree(site)
    store_report(content, "2020-10-05")
    new = tree(build(content, tmp_path / "reference")) | {"CNAME": old["CNAME"]}
    command = ["build", content, "--out", site, "--period", "last-month", "--as-of", TODAY]
    found = []
    for code in accidents(site.parent, command, accident):
        found.append(tree(site))
        assert found[-1] in ([old] if code == 1 else [old, new])
        assert tree(build(content, site)) == new
        assert set(tree(site.with_name(".site.tallybook"))) <= {"lock", ".gitignore"}
    assert old in found
    assert new in found


@ACCIDENTS
def test_an_archive_stays_whole_whenever_a_seal_stops(content, tmp_path, accident):
    archive = tmp_path / "archive"
    seal(content, archive, "--period", "2020-09")
    old = visible(archive)
    seal(content, shutil.copytree(archive, tmp_path / "reference"))
    counts = set()
    for code in accidents(archive, ["seal", content, "--archive", archive, "--as-of", TODAY], accident):
        verify(archive)
        assert code != 1 or visible(archive) == old
        counts.add(len(seals_in(archive)))
        seal(content, archive)
        assert visible(archive) == visible(tmp_path / "reference")
        assert set(tree(archive / ".tallybook")) <= {"lock", ".gitignore"}
    assert counts == {1, 2}


def test_builds_at_once_leave_one_whole_site(content, tmp_path):
    days = ("2020-11-05", "2020-11-06")
    runs = [start("build", content, "--out", tmp_path / "site", "--period", "2020-10", "--as-of", day) for day in days]
    assert [wait()[0] for wait in runs] == [0, 0]
    verify(tmp_path / "site")


def test_seals_at_once_make_one_chain(content, tmp_path):
    archive = tmp_path / "archive"
    periods = ("2020-09", "2020-10", "2020-10")
    runs = [start("seal", content, "--archive", archive, "--period", period) for period in periods]
    assert [wait()[0] for wait in runs] == [0, 0, 0]
    assert seals_in(archive) == ["2020-09-r1", "2020-10-r1"]
    assert "does not list" not in verify(archive)
