import re

from generator.settings import load_settings
from tests.commands import SAMPLE, run, tree


def test_makes_the_folders_and_says_what_to_do_next(tmp_path):
    content = tmp_path / "my reports" / "content"
    output = run("init", content).output
    for name in ("deliveries", "corrections", "flow-events/production", "executions", "notes"):
        assert (content / name).is_dir()
    assert list(tree(content)) == ["site.toml"]
    assert load_settings(content).as_of is None
    assert f"tallybook build '{content.as_posix()}'" in output


def test_every_example_in_the_starter_is_a_valid_setting(tmp_path):
    run("init", tmp_path)
    path = tmp_path / "site.toml"
    path.write_text(re.sub(r"(?m)^#(?=\S)", "", path.read_text()))
    settings = load_settings(tmp_path)
    assert settings.targets.min_sent_percent == 99
    assert settings.targets.max_missed_runs == 0
    assert (settings.expect[1].job, settings.tables[0].values) == ("Nightly prices", {"job": "Nightly prices"})
    assert settings.flow_events.region == "eu"
    assert settings.email.lists["operations"].recipients == ("operations@example.com",)


def test_adds_only_what_is_missing(tmp_path):
    (tmp_path / "deliveries").mkdir()
    (tmp_path / "deliveries" / "mine.json").write_text("{}")
    (tmp_path / "site.toml").write_text('title = "Mine"')
    before = tree(tmp_path)
    assert "corrections, flow-events/production, executions, notes." in run("init", tmp_path).output
    assert "Nothing was changed" in run("init", tmp_path).output
    assert tree(tmp_path) == before


def test_copies_the_sample_exactly(tmp_path):
    assert "tallybook build" in run("init", tmp_path / "demo", "--sample").output
    assert tree(tmp_path / "demo") == tree(SAMPLE)


def test_finishes_an_interrupted_copy_beside_dot_files(tmp_path):
    (tmp_path / "groups.json").write_bytes((SAMPLE / "groups.json").read_bytes())
    (tmp_path / ".gitignore").write_bytes(b"site")
    run("init", tmp_path, "--sample")
    assert tree(tmp_path) == tree(SAMPLE) | {".gitignore": b"site"}


def test_the_sample_never_mixes_with_other_files(tmp_path):
    for name in ("site.toml", "report.json"):
        content = tmp_path / f"with-{name}"
        content.mkdir()
        (content / name).write_bytes(b"mine")
        assert f"already holds {name}" in run("init", content, "--sample", expect=2).stderr
        assert tree(content) == {name: b"mine"}


def test_a_file_in_the_way_is_named_and_kept(tmp_path):
    (tmp_path / "notes").write_bytes(b"mine")
    assert "notes is a file" in run("init", tmp_path, expect=2).stderr
    assert "notes is a file" in run("init", tmp_path / "notes", "--sample", expect=2).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["notes"]
    assert tree(tmp_path) == {"notes": b"mine"}
