"""A seal's own pages, in Chromium: in the archive, on paper, and once published."""

import subprocess

from tests.browser.fixtures import accessibility_violations, browser, new_page, page, serve
from tests.publishing.test_publish import folder_of
from tests.sealing.support import require_program, seal, store_report, verify, write

__all__ = ["browser", "new_page", "page"]

SITE = "2020-10-r2/data/site"


def test_every_page_names_its_seal_and_leads_to_the_workbook(archive, page):
    pages = list((archive / SITE).rglob("*.html"))
    assert len(pages) > 30
    assert [
        path for path in pages if "<strong>Seal 2020-10-r2</strong> · October 2020, revision 2" not in path.read_text()
    ] == []
    page.goto((archive / SITE / "days/2020-10-02.html").as_uri())
    address = page.get_by_role("link", name="Workbook").evaluate("link => link.href")
    assert address == (archive / SITE / "2020-10-r2.xlsx").as_uri()
    assert (archive / SITE / "2020-10-r2.xlsx").is_file()
    assert accessibility_violations(page) == []


def test_every_sheet_of_paper_names_the_seal(archive, page, tmp_path):
    page.goto((archive / SITE / "help.html").as_uri())
    page.pdf(path=tmp_path / "help.pdf", format="A5")
    command = [require_program("pdftotext", "poppler-utils"), tmp_path / "help.pdf", "-"]
    sheets = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split("\f")[:-1]
    assert len(sheets) > 2
    assert all("Seal 2020-10-r2" in sheet for sheet in sheets)


def test_a_files_name_leads_to_the_sealed_file_but_not_once_it_is_withheld(content, folder, tmp_path, page):
    store_report(content, "2020-10-05", name="100% #1?.json")
    seal(content, tmp_path / "archive")
    page.goto((tmp_path / "archive/2020-10-r1/data/site/sources.html").as_uri())
    page.get_by_role("searchbox").last.fill("100%")
    page.get_by_role("link", name="deliveries/100% #1?.json").click()
    assert '"ondate": "2020-10-05"' in page.content()

    folder.publish(tmp_path / "archive")
    page.goto((folder.folder / "2020-10-r1/data/site/sources.html").as_uri(), wait_until="networkidle")
    assert page.get_by_role("cell", name="deliveries/100% #1?.json").count() == 1
    assert page.locator("a[href*='/inputs/']").count() == 0


def test_a_files_name_leads_to_the_sealed_file_with_scripts_off(content, folder, tmp_path, new_page):
    store_report(content, "2020-10-05", name="ops@shop.example #1?.json")
    seal(content, tmp_path / "archive")
    folder.publish(tmp_path / "archive")
    page = new_page(java_script_enabled=False)
    page.goto((tmp_path / "archive/2020-10-r1/data/site/sources.html").as_uri())
    assert "refresh" not in page.locator("footer").inner_text()
    page.get_by_role("link", name="#1?.json").click()
    page.locator(":target a").click()
    assert '"ondate": "2020-10-05"' in page.content()

    page.goto((folder.folder / "2020-10-r1/data/site/sources.html").as_uri())
    page.get_by_role("link", name="#1?.json").click()
    assert page.locator("h1").inner_text() == "Inputs withheld"
    verify(folder.folder)
    write(folder.folder / "2020-10-r1/data/inputs.html", "Look elsewhere.")
    assert "changed: data/inputs.html" in verify(folder.folder, expect=1)


def test_the_report_that_the_stable_address_leads_to_leads_on_to_the_index(folder, archive, sites, page):
    for source in (archive, sites[10]):
        folder.publish(source)
        with serve(folder.folder) as address:
            page.goto(f"{address}latest.html")
            page.wait_for_url(f"{address}{SITE if source is archive else folder_of(source)}/**")
            page.get_by_role("link", name="All reports").click()
            page.wait_for_url(f"{address}index.html")
    page.goto((sites[10] / "index.html").as_uri())
    assert page.get_by_role("link", name="All reports").count() == 0
