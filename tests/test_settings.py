import pytest

from generator.settings import load_settings
from tests.commands import run


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('timezon = "UTC"', "'timezon' is not a setting. Did you mean 'timezone'?"),
        ("[targets]\nmin_sent_pct = 1", "'targets.min_sent_pct' is not a setting. Did you mean 'min_sent_percent'?"),
        ("[systems.A]\nholiday = []", "Did you mean 'holidays'?"),
        ('date_order = "ymd"', "date_order cannot be 'ymd'"),
        ('timezone = "Europe/Londres"', "'Europe/Londres' is unknown"),
        ("[targets]\nmin_sent_percent = 101", "targets.min_sent_percent"),
        ('base_url = "javascript:alert(1)"', "base_url must start with https://"),
        ("title = ", "line 1"),
        ('theme = ".."', "must name a folder inside"),
    ],
)
def test_a_mistake_is_named_with_its_file(content, text, message):
    content.write("site.toml", f"{text}\n")
    error = content.build(expect=2).stderr
    assert message in error
    assert "site.toml" in error
    assert not content.site.exists()


def test_a_missing_content_folder_says_how_to_make_one(tmp_path):
    assert "tallybook init" in run("build", tmp_path / "nowhere", expect=2).stderr


def test_every_command_says_when_as_of_is_set(content):
    assert "site.toml sets as_of = 2026-11-05" in content.build().stderr


def test_a_system_has_only_the_targets_that_it_sets(content):
    content.settings('[targets]\nmax_silent_days = 3\n[systems.Alpha]\nowner = "Ops"')
    settings = load_settings(content.path)
    assert settings.targets.limits == {"max_silent_days": 3}
    assert settings.of_system("Alpha").targets.limits == {}
