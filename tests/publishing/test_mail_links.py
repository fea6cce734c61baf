import re
from email import message_from_bytes
from email.policy import default

import pytest

from tests.builders import Content, event, execution, item
from tests.commands import run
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


def test_every_link_of_a_mail_opens_its_own_page_below_the_targets_address(folder, tmp_path):
    content = Content(tmp_path)
    content.healthy("2026-10-26", "2026-11-03")
    content.report("2026-11-04", item("failed"))
    content.events("a.csv", [event("2026-11-03T12:00:00Z", type="error")])
    content.executions(execution("run-1", "Execution Error"))
    content.write("deliveries/broken.json", "{")
    content.build("--period", "last-7-days", expect=3)
    snapshot = folder.publish(content.site, "--base-url", BASE).stdout.strip().removeprefix(BASE).rpartition("/")[0]
    mail = tmp_path / "mail.eml"
    run("email", content.path, "--period", "last-7-days", "--link", BASE, "--out", mail, expect=3)
    html, _ = bodies(message_from_bytes(mail.read_bytes(), policy=default))
    paths = set(re.findall(rf'href="{BASE}/([^"#]+)', html))
    assert {"days/2026-11-04.html", "last-7-days/index.html"} < paths
    files = folder.files()
    assert [path for path in paths if f'{snapshot[1:]}/{path}"'.encode() not in files.get(path, b"")] == []


def test_a_link_to_a_page_that_the_newest_snapshot_lacks_opens_its_first_page(folder, tmp_path):
    content = Content(tmp_path)
    content.healthy("2026-11-02", "2026-11-04")
    for period in ("last-7-days", "yesterday"):
        content.build("--period", period)
        folder.publish(content.site)
    assert b'href="../latest.html"' in folder.files()["days/2026-11-02.html"]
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
