"""The other browser tests prove nothing unless these helpers can tell good from bad."""

import pytest

from tests.browser.fixtures import SUB_PATH, accessibility_violations, find_chromium, serve

PAGE = """<!doctype html><html lang="en"><title>Trial</title>
<main><h1>Scripts off</h1></main><script>document.querySelector("h1").textContent = "Scripts on"</script>"""


@pytest.mark.parametrize(("jenkins", "heading"), [(False, "Scripts on"), (True, "Scripts off")])
def test_a_folder_is_served_under_its_sub_path_and_policy(page, tmp_path, jenkins, heading):
    (tmp_path / "index.html").write_text(PAGE)
    with serve(tmp_path, jenkins=jenkins) as address:
        page.goto(f"{address}index.html")
        assert page.inner_text("h1") == heading
        assert page.goto(address.replace(SUB_PATH, "/index.html")).status == 404


def test_axe_passes_a_good_page_and_names_a_fault(page):
    page.set_content(PAGE)
    assert accessibility_violations(page) == []
    page.set_content(PAGE + '<p style="color: #eee">Too pale</p>')
    (violation,) = accessibility_violations(page)
    assert violation.startswith("color-contrast")


@pytest.mark.parametrize(("ci", "outcome"), [("", pytest.skip.Exception), ("true", pytest.fail.Exception)])
def test_no_chromium_skips_but_fails_under_ci(monkeypatch, tmp_path, ci, outcome):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("CI", ci)
    monkeypatch.delenv("TALLYBOOK_CHROMIUM", raising=False)
    with pytest.raises((pytest.skip.Exception, pytest.fail.Exception), match="need Chromium") as caught:
        find_chromium()
    assert caught.type is outcome
