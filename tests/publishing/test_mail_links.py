import re

import pytest

from tests.outputs.test_email import bodies, written
from tests.sealing.support import verify

BASE = "https://intranet.example.com/reports"


def opened_by_main_button(target, content, tmp_path, link, *arguments):
    """The page at which a reader ends up, by its path in the target."""
    html, _ = bodies(written(tmp_path, content, "--link", link, *arguments))
    address = re.search(r'href="([^"]+)"[^>]*>Open the full report', html)[1]
    folder = target.fetch().resolve()
    page = folder / address.removeprefix(f"{BASE}/")
    if onward := re.search(r'content="0; url=([^"]+)"', page.read_text()):
        page = (page.parent / onward[1]).resolve()
    assert page.is_file()
    return page.relative_to(folder).as_posix()


@pytest.mark.parametrize("ending", ["", "/", "/index.html"])
def test_the_targets_own_address_opens_the_period_in_the_newest_snapshot(folder, sites, original, tmp_path, ending):
    folder.publish(sites[1])
    newest = folder.publish(sites[12], "--base-url", BASE, "--keep-days", 2).stdout.removeprefix(f"{BASE}/")
    period = min(path.parent.name for path in sites[12].glob("*/summary.json"))
    page = opened_by_main_button(folder, original / "content", tmp_path, BASE + ending, "--period", period)
    assert page == newest.strip().replace("index.html", f"{period}/index.html")
    verify(folder.folder)


@pytest.mark.parametrize("is_printed", [True, False])
def test_an_archive_alone_is_opened_at_its_last_seal(folder, archive, original, tmp_path, is_printed):
    printed = folder.publish(archive, "--base-url", BASE).stdout.strip()
    page = opened_by_main_button(folder, original / "content", tmp_path, printed if is_printed else BASE)
    assert f"{BASE}/{page}" == printed


def test_somebody_elses_page_of_a_periods_name_is_left_alone(folder, sites):
    folder.put("last-week/index.html", "theirs")
    folder.put("last-month", "theirs")
    folder.publish(sites[1])
    assert folder.files()["last-week/index.html"] == folder.files()["last-month"] == b"theirs"
