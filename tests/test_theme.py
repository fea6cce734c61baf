"""A user's theme, as docs/themes.md describes it."""

import json
import re

import pytest

from generator import __version__
from tests.commands import ROOT, run, tree

MANUAL = (ROOT / "docs/themes.md").read_text(encoding="utf-8")
REPORT = {
    "name": "INTEGRATION_ALDER",
    "system": "Alder",
    "ondate": "2026-11-05",
    "items": [{"id": "GAS", "group": "G", "state": "complete"}],
}


@pytest.fixture
def build(tmp_path):
    """Builds a small site into `site`, with these files in its theme."""

    def build_with(files, *options, theme="theme", expect=0):
        settings = f'title = "Oak & Ash"\ntimezone = "UTC"\nas_of = 2026-11-05\ntheme = "{theme}"\n'
        own = {"site.toml": settings, "deliveries/alder.json": json.dumps(REPORT)}
        for name, text in (own | {f"theme/{name}": text for name, text in files.items()}).items():
            path = tmp_path / "content" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        options = options or ("--out", tmp_path / "site")
        return run("build", tmp_path / "content", "--period", "last-7-days", *options, expect=expect)

    return build_with


def example(language):
    return re.search(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)[1]


def test_custom_css_comes_last_in_the_site_and_the_single_file(build, tmp_path):
    files = {"styles/custom.css": example("css")}
    build(files)
    stylesheet = (tmp_path / "site/assets/site.css").read_text(encoding="utf-8")
    assert "--failed-cell:" in stylesheet
    assert stylesheet.endswith(example("css"))
    build(files, "--single-file", "--out", tmp_path / "one.html")
    assert f"{example('css')}</style>" in (tmp_path / "one.html").read_text(encoding="utf-8")


def test_a_template_extends_the_one_it_replaces_on_every_page(build, tmp_path):
    build({"page.html": example("jinja")})
    pages = [path.read_text(encoding="utf-8") for path in (tmp_path / "site").rglob("*.html")]
    assert len(pages) > 5
    for page in pages:
        assert "Oak &amp; Ash · Operations" in page
        assert re.search(r"Made by Tallybook.*Data as of 5 Nov 2026, for internal use", page, re.DOTALL)


def test_the_promised_block_and_variables_are_there(build, tmp_path):
    block = "{{ [site_title, only_system, as_of, zone, root, version] | join('|') }}"
    files = {"page.html": '{% extends "default/page.html" %}{% block banner %}' + block + "{% endblock %}"}
    build(files, "--system", "Alder", "--out", tmp_path / "site")
    page = (tmp_path / "site/last-7-days/deliveries.html").read_text(encoding="utf-8")
    assert f"Oak &amp; Ash|Alder|2026-11-05|UTC|../|{__version__}" in page


def test_the_promised_css_variables_are_defined():
    promised = set(re.findall(r"`(--[\w-]+)`", MANUAL.partition("## Templates")[0]))
    tokens = (ROOT / "themes/default/styles/tokens.css").read_text(encoding="utf-8")
    assert len(promised) > 10
    assert promised <= set(re.findall(r"(--[\w-]+):", tokens))


def test_any_file_is_replaced_by_its_path(build, tmp_path):
    build({"partials/legend.html": "Our own legend", "scripts/chart.js": "// Our own chart"})
    site = tree(tmp_path / "site")
    assert b"Our own legend" in site["last-7-days/deliveries.html"]
    assert b"Our own chart" in site["assets/site.js"]
    assert b"drawPlain" not in site["assets/site.js"]


@pytest.mark.parametrize("mistake", ["{{ no_such_name }}", "{% if %}", '{% include "gone.html" %}'])
def test_a_mistake_names_its_line_and_leaves_the_old_site(build, tmp_path, mistake):
    build({"partials/colophon.html": "Fine"})
    before = tree(tmp_path / "site")
    result = build({"partials/colophon.html": f"Fine\n{mistake}"}, expect=2)
    assert "colophon.html, line 2" in result.output
    assert tree(tmp_path / "site") == before


@pytest.mark.parametrize("theme", ["absent", "..", "."])
def test_a_theme_must_be_a_folder_inside_the_content(build, theme):
    assert "must name a folder inside" in build({}, theme=theme, expect=2).output
