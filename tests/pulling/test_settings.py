"""Mistakes that are refused before any request. No login is set unless the address is a test's own server."""

import subprocess
import sys

import pytest

from generator.sources.celigo.pull import api_address
from tests.commands import run


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("", "names nothing to pull"),
        ("as_of = 2026-11-05\n[pull.opendatadsl]", "sets as_of"),
        ("[pull.opendatadsl]", "Set both ODSL_EMAIL and ODSL_API_KEY, or set ODSL_TOKEN"),
        ('[pull.celigo.sandbox]\ntoken_env = "CELIGO_TRIAL"', "Celigo sandbox: CELIGO_TRIAL is not set"),
        ('[pull.opendatadsl]\nurl = "http://example.invalid"', "http would expose the credentials"),
        ('[pull.celigo.a]\nurl = "http://localhost.example.invalid"', "http would expose the credentials"),
        ('[pull.opendatadsl]\nurl = "example.invalid/api"', "starts with https://"),
        ('[pull.opendatadsl]\nurl = "https://example.invalid:port"', "Port could not be cast"),
        ('[pull.opendatadsl]\nurl = "https://me:hunter2@example.invalid"', "no login"),
        ('[pull.opendatadsl]\nenvironment = "prüfung"', "in ASCII"),
        ('[pull.celigo.a]\ntoken_env = "hunter2"', "must name an environment variable"),
        ('[pull.celigo.a]\ntoken = "hunter2"', "Did you mean 'token_env'?"),
        ('[pull.celigo."../up"]', "becomes a folder"),
        ('[pull.opendatadsl.oauth]\ntoken_url = "http://example.invalid"\nclient_id = "a"', "token_url must start"),
        ("[pull.celigo.nul]", "device of Windows"),
        ("[pull]\nparallel = 0", "pull.parallel"),
    ],
)
def test_wrong_settings(tmp_path, settings, message):
    (tmp_path / "site.toml").write_text(settings, encoding="utf-8")
    output = run("pull", tmp_path, expect=2).output
    assert message in output
    assert "hunter2" not in output
    assert [path.name for path in tmp_path.iterdir()] == ["site.toml"]


def test_a_token_that_cannot_be_a_header_is_not_shown(site, celigo):
    output = site.pull(expect=2, env={"CELIGO_TOKEN": "hunter\n2"})
    assert "CELIGO_TOKEN holds a line break" in output
    assert "hunter" not in output


def test_two_environments_cannot_share_a_token(site, celigo):
    celigo.settings += celigo.settings.replace("production", "sandbox")
    assert "their events would be mixed" in site.pull(expect=2)
    assert not celigo.calls


def test_the_region_chooses_the_api():
    assert [api_address(region) for region in ("us", "eu")] == [
        "https://api.integrator.io",
        "https://api.eu.integrator.io",
    ]


def test_help_and_settings_load_no_http_library():
    script = "import sys, generator.cli.pull, generator.settings; print('httpx' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"
