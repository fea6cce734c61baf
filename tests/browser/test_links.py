"""No link or anchor is dead, and nothing is loaded from outside. These need no browser."""

import email
import email.policy
import re
from functools import cache
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit

import pytest

from tests.commands import SAMPLE

PUBLISHED = "https://reports.example.com/tallybook/"


class Document(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.ids, self.links, self.resources = [], set(), set()
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        for name, value in attributes:
            if name == "id":
                self.ids.append(value)
            elif name in ("href", "src", "data-script"):
                (self.links if tag == "a" else self.resources).add(value)


@cache
def document(path):
    return Document(path.read_text(encoding="utf-8"))


@cache
def is_alive(top, folder, address):
    parts = urlsplit(address)
    target = (folder / unquote(parts.path)).resolve()
    if parts.scheme or parts.netloc or not (target.is_relative_to(top) and target.is_file()):
        return False
    is_filter = "=" in parts.fragment
    return not parts.fragment or is_filter or unquote(parts.fragment) in document(target).ids


def faults(top, pages):
    found = []
    for path in pages:
        page = document(path)
        for address in page.resources | {link for link in page.links if not link.startswith(("https:", "http:"))}:
            if not is_alive(top.resolve(), path.parent, path.name + address if address[:1] == "#" else address):
                found.append(f"{path.name}: {address}")
        if len(set(page.ids)) < len(page.ids):
            found.append(f"{path.name}: an id is used twice")
    return sorted(found)


def test_the_checker_finds_each_kind_of_fault(tmp_path):
    dead = ["#nowhere", "../page.html", "/page.html", "gone.html", "page.html#nowhere"]
    links = "".join(f'<a href="{link}"></a>' for link in [*dead, "#here", "page.html#q=x", "https://example.com"])
    (tmp_path / "page.html").write_text(f'<p id="here"><p id="here">{links}<img src="https://example.com/a.png">')
    expected = sorted([*dead, "https://example.com/a.png", "an id is used twice"])
    assert faults(tmp_path, [tmp_path / "page.html"]) == [f"page.html: {fault}" for fault in expected]


@pytest.mark.parametrize("name", ["site", "odd_site"])
def test_no_link_of_a_site_is_dead(request, name):
    site = request.getfixturevalue(name)
    pages = list(site.rglob("*.html"))
    assert len(pages) > 30
    assert faults(site, pages) == []


@pytest.mark.parametrize(
    ("name", "options"),
    [("one-system", ["--system", "Dealspan", "--period", "last-30-days"]), ("empty", ["--period", "2025-01"])],
)
def test_no_link_of_a_narrower_site_is_dead(built, name, options):
    site = built(name, "build", SAMPLE, *options)
    pages = list(site.rglob("*.html"))
    assert len(pages) > 10
    assert faults(site, pages) == []


def test_the_single_file_links_only_within_itself_and_loads_nothing(single_file):
    page = document(single_file)
    assert not page.resources
    assert {link[0] for link in page.links if not link.startswith("https://")} == {"#"}
    assert faults(single_file.parent, [single_file]) == []


def test_the_links_of_the_email_lead_to_pages_of_the_site(built, site):
    path = built("digest.eml", "email", SAMPLE, "--recipient", "operations@example.com", "--link", PUBLISHED)
    message = email.message_from_bytes(path.read_bytes(), policy=email.policy.default)
    page = Document(message.get_body(["html"]).get_content())
    links = [link.removeprefix(PUBLISHED) for link in page.links if link.startswith(PUBLISHED)]
    assert len(links) > 3
    assert [link for link in links if not is_alive(site.resolve(), site, link)] == []
    assert not page.resources


@pytest.mark.parametrize(
    ("text", "count", "found"),
    [("5 corrections for Dealspan", 5, "waiting for approval"), ("A new error appeared", 12, "COST_CENTRE_CLOSED")],
)
def test_a_finding_in_the_single_file_lands_on_exactly_its_rows(single_file, text, count, found):
    html = single_file.read_text(encoding="utf-8")
    anchor = re.search(f'href="#([^"]+)">{text}', html)[1]
    rows = html.split(f'id="{anchor}"')[1].split("<tbody>")[1].split("</tbody>")[0].split("<tr>")[1:]
    assert [found in row for row in rows] == [True] * count


def test_each_file_named_in_the_single_file_leads_to_its_own_line(single_file):
    html = single_file.read_text(encoding="utf-8")
    links = set(re.findall(r'<td class="file"[^>]*><a href="#([^"]+)">([^<]+)', html))
    assert len(links) > 40
    assert links == set(re.findall(r'<tr id="([^"]+)"><td[^>]*>([^<]+)', html))


def test_a_table_that_the_single_file_cuts_keeps_its_trouble(single_file):
    report_days = single_file.read_text(encoding="utf-8").split('id="deliveries-by-day"')[1].split("</tbody>")[0]
    assert report_days.count("<tr>") == 1 + 40
    assert report_days.count(">missed<") == 7
