"""What every output promises."""

import hashlib
import os
import pty
import re
import shutil

import pytest

from generator.outputs.checksums import read_checksums
from generator.periods import DEFAULT_PERIODS
from tests.builders import correction, event, execution, item, read_csv
from tests.commands import SAMPLE, run, spawn, tree


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    run("build", SAMPLE, "--out", folder := tmp_path_factory.mktemp("sample") / "site")
    return folder


def test_a_site_has_six_periods_and_opens_on_the_last_30_days(site):
    assert {path.parent.name for path in site.glob("*/summary.json")} == set(DEFAULT_PERIODS)
    assert "<title>Overview, Last 30 days" in (site / "index.html").read_text()


def test_checksums_list_every_file(site):
    files = tree(site)
    del files["SHA256SUMS"]
    assert read_checksums(site) == {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}


def test_the_same_input_gives_the_same_bytes_from_any_folder_zone_and_locale(site, tmp_path):
    shutil.copytree(SAMPLE, tmp_path / "elsewhere")
    environment = {"TZ": "Asia/Kolkata", "LC_ALL": "C", "PYTHONHASHSEED": "7", "TALLYBOOK_CACHE": str(tmp_path / "new")}
    with spawn("build", "elsewhere", cwd=tmp_path, env=environment) as process:
        assert process.wait() == 0, process.stdout.read()
    assert read_checksums(tmp_path / "site") == read_checksums(site)


def test_sources_give_each_files_digest_and_rows_lead_to_them(site):
    sources = {row["File"]: row["SHA-256"] for row in read_csv(site / "sources.csv")}
    assert sources == {name: hashlib.sha256((SAMPLE / name).read_bytes()).hexdigest() for name in sources}
    cited = {row["File"] for path in site.glob("last-*/*.csv") for row in read_csv(path) if "File" in row}
    assert len(cited) > 100
    assert cited <= set(sources)


def test_every_csv_file_starts_with_a_byte_order_mark(site):
    assert {path.read_bytes()[:3] for path in site.rglob("*.csv")} == {b"\xef\xbb\xbf"}


def test_a_long_table_shows_200_rows_states_its_total_and_has_them_all_in_csv(content):
    content.report("2026-11-03", *["failed"] * 450)
    content.build()
    for name in ("last-30-days/deliveries-not-sent", "days/2026-11-03"):
        page = content.page(f"{name}.html")
        assert (page.count("<tr><td"), "of 450 rows" in page) == (200, True)
        assert len(read_csv(content.site / f"{name}.csv")) == 450


@pytest.mark.parametrize("text", ["=1+1", "+1", "-x", "@a", "'kept", "plain"])
def test_the_formula_guard_is_undone_by_removing_one_apostrophe(content, text):
    content.report("2026-11-03", item("failed", message=text))
    content.build()
    guarded = content.table("deliveries-not-sent")[0]["Message"]
    assert guarded[0] not in "=+-@"
    assert guarded.removeprefix("'") == text


def test_a_build_for_one_system_holds_nothing_of_any_other(content, tmp_path):
    content.settings("ignore = ['*.bak']\n[systems.Zulu.targets]\nmin_sent_percent = 99")
    content.groups(G="Alpha", ZULU_GROUP="Zulu")
    content.report("2026-11-03", item("failed", message="Ours"))
    content.report("2026-11-03", item("failed", "Zulu item", "ZULU_GROUP", message="Zulu message"), system="Zulu")
    content.write("deliveries/both.csv", "system,ondate,item,status\nZulu,2026-11-02,z,failed\nAlpha,2026-11-02,a,sent")
    content.write("deliveries/zulu broken.json", '{"name": "Zulu", "items": [], "ondate": "Zulu"}')
    content.write("deliveries/zulu.bak", "")
    for group in ("G", "ZULU_GROUP", "ZULU_STRAY"):
        content.log("2026-11-03", correction("failed", f"{group} curve"), group=group)
    content.events("zulu.csv", [event("2026-11-03T12:00:00Z", traceKey="Zulu")])
    content.executions(execution("Zulu"))
    content.write("notes/zulu.md", '+++\ndate = 2026-11-03\nsystem = "Zulu"\n+++\nZulu note')

    printed = content.build("--system", "Alpha", expect=3).output
    run("build", content.path, "--system", "Alpha", "--single-file", "--out", content.site / "one.html", expect=3)
    texts = {name: data.decode() for name, data in tree(content.site).items() if "plotly" not in name}
    assert [name for name, text in (texts | {"": printed}).items() if re.search("(?i)zulu", name + text)] == []
    assert not any("event" in name or "execution" in name for name in texts)
    assert "Ours" in texts["last-30-days/deliveries-not-sent.csv"]
    assert "G curve" in texts["last-30-days/corrections-list.csv"]


def test_an_unknown_system_is_refused_with_the_nearest(content):
    content.report("2026-11-03", "sent")
    assert "Did you mean 'Alpha'?" in content.build("--system", "Alfa", expect=2).stderr


def test_ignored_files_are_listed_and_misplaced_ones_reported(content):
    content.write("deliveries/old/readme.txt", "Not a report")
    content.write("Delivery/report.json", "{}")
    content.write("report.json", "{}")
    content.write("README.md", "Ours")
    assert [each["file"] for each in content.figures()["unreadable"]] == [
        "Delivery",
        "deliveries/old/readme.txt",
        "report.json",
    ]
    content.settings('ignore = ["deliveries/old", "Delivery", "report.json"]')
    content.build()
    assert "deliveries/old" in content.page("sources.html")


@pytest.mark.parametrize("command", [["build", "--single-file"], ["email"], ["events"]])
def test_a_file_is_replaced_only_if_tallybook_wrote_it(tmp_path, command):
    out = tmp_path / "out.html"
    run(*command, SAMPLE, "--out", out)
    run(*command, SAMPLE, "--out", out)
    out.write_text("Somebody's work")
    assert "did not write it" in run(*command, SAMPLE, "--out", out, expect=2).stderr
    assert out.read_text() == "Somebody's work"


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (["build"], "site"),
        (["build", "--single-file"], "report.html"),
        (["build", "--workbook"], "report.xlsx"),
        (["events"], "events.csv"),
        (["items"], "items.csv"),
        (["email"], "digest.eml"),
    ],
)
def test_nothing_is_written_among_the_inputs(content, command, name):
    content.report("2026-11-03", "sent")
    out = content.events("download.csv", []).with_name(name)
    assert "among the input" in run(*command, content.path, "--out", out, expect=2).stderr
    assert not out.exists()


def test_a_terminal_gets_a_progress_bar(tmp_path):
    reader, terminal = pty.openpty()
    shown = b""
    with (
        spawn("check", SAMPLE, stderr=terminal, env={"TERM": "xterm"}) as process,
        os.fdopen(reader, "rb", 0) as screen,
    ):
        os.close(terminal)
        while b"Reading" not in shown:
            shown += screen.read(4096)
        process.kill()
    assert "━".encode() in shown


def test_open_shows_the_front_page(content, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    content.build("--open")
    assert opened == [(content.site / "index.html").as_uri()]


def test_the_single_file_is_small_stands_alone_and_says_what_it_leaves_out(tmp_path):
    run("build", SAMPLE, "--single-file", "--out", tmp_path / "one.html")
    page = (tmp_path / "one.html").read_text()
    assert len(page.encode()) < 1_000_000
    assert not re.search(r"<script|<link|<img|url\(", page)
    addresses = {address for address in re.findall(r'href="([^"]*)"', page) if not address.startswith("https://")}
    assert addresses <= {f"#{anchor}" for anchor in re.findall(r'\bid="([^"]+)"', page)}
    assert sum(address.startswith("#days-") for address in addresses) > 6
    assert "leaves out the other" in page
