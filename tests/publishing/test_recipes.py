"""The crontab line and its script, run as cron would run them."""

import shutil
import subprocess
import sysconfig
from datetime import UTC, datetime, timedelta

import pytest

from tests.commands import ROOT
from tests.mail_server import mail_server
from tests.sealing.support import seals_in, store_report, verify, write

__all__ = ["mail_server"]

RECIPES = ROOT / "docs/recipes"
URL = "https://intranet.example.com/reports"


@pytest.fixture
def home(tmp_path, signing, mail_server):
    """The folder that the recipe keeps between runs, with a report for last month's last day and each day since."""
    home, server = tmp_path / "reports", mail_server("none")
    today = datetime.now(UTC).date()
    for back in range(today.day + 1):
        store_report(home / "content", str(today - timedelta(back)))
    lists = '[email.lists.operations]\nrecipients = ["operations@example.com"]\n'
    write(home / "content/site.toml", f'periods = ["last-30-days"]\n{server.toml}{lists}')
    shutil.copy(RECIPES / "nightly.sh", home)
    variables = {
        "PATH": f"{sysconfig.get_path('scripts')}:/usr/bin:/bin",
        "TALLYBOOK_CACHE": tmp_path / "cache",
        "REPORTS_HOME": home,
        "REPORTS_TARGET": tmp_path / "web root",
        "REPORTS_URL": URL,
        "REPORTS_SEAL_KEY": signing[0],
        "REPORTS_PULL": "no",
    }
    write(home / "env", "".join(f"{name}='{value}'\n" for name, value in variables.items()))
    return home, tmp_path / "web root", server, str(today)


def night(home):
    command = (RECIPES / "crontab").read_text().splitlines()[-1].split(maxsplit=5)[5]
    assert "%" not in command, "cron would turn it into a line break"
    command = command.replace("/srv/reports", str(home))
    return subprocess.run(["/bin/sh", "-c", command], env={"PATH": "/usr/bin:/bin"}, capture_output=True, text=True)


def newest_is_mailed(www, server):
    link = (www / "latest.html").read_text().split("url=")[1].split('"')[0]
    return f"{URL}/{link}" in server.received[-1].message.get_body(("plain",)).get_content()


def test_a_good_night_is_silent_and_a_bad_one_still_publishes(home, signing):
    home, www, server, today = home
    good = night(home)
    assert (good.returncode, good.stdout, good.stderr) == (0, "", "")
    assert newest_is_mailed(www, server)
    assert "Newest digest" in (home / "nightly.log").read_text()

    store_report(home / "content", today, "failed")
    write(home / f"content/deliveries/INTEGRATION_OTHER_{today}.json", "{")
    with (home / "content/site.toml").open("a") as settings:
        settings.write("[targets]\nmin_sent_percent = 100\n")
    bad = night(home)
    assert bad.returncode == 1
    for line in ("tallybook build exited with 3", "tallybook check exited with 4"):
        assert line in (home / "nightly.log").read_text()
    assert "tallybook check exited with 4" in bad.stdout
    assert (len(server.received), len(list(www.glob("snapshots/*")))) == (1, 2)
    assert seals_in(www) == seals_in(home / "archive") != []
    verify(www, "--signers", signing[1])


@pytest.mark.parametrize("name", ["github-actions.yml", "gitlab-ci.yml", "Jenkinsfile"])
def test_each_ci_recipe_runs_the_script_with_what_it_needs(name):
    recipe = (RECIPES / name).read_text()
    for needed in ("sh nightly.sh", "REPORTS_HOME", "REPORTS_TARGET", "REPORTS_URL", "OPERATIONS_WEBHOOK_URL"):
        assert needed in recipe
