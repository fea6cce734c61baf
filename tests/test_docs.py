"""The docs name all that a user can type, their links lead somewhere, and the code keeps to the layers they state."""

import ast
import re
from pathlib import Path
from urllib.parse import unquote

import click
import msgspec.inspect
import pytest
from markdown_it import MarkdownIt

from generator.cli import COMMANDS, main
from generator.settings.site import settings_type

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]
MARKDOWN = MarkdownIt().enable("table")


def read(path):
    return path.read_text(encoding="utf-8")


def code_words(text):
    return {word for span in re.findall(r"`([^`\n]+)`", text) for word in re.findall(r"[\w-]+", span)}


def sections(page):
    return dict(re.findall(r"^## (.+)\n((?:(?!## ).*\n)*)", read(page), re.MULTILINE))


def options(command):
    return {name for param in command.params if isinstance(param, click.Option) for name in param.opts}


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_is_documented_with_its_options(name):
    page = DOCS / "commands.md"
    rows = re.findall(rf"^\| \[?`{name}\b.*", read(page), re.MULTILINE)
    assert rows
    own = "\n".join([*rows, sections(page).get(name, ""), sections(page)["Periods"]])
    assert options(main.get_command(click.Context(main), name)) - code_words(own) == set()


def test_the_options_of_tallybook_itself_are_documented():
    assert options(main) - code_words(read(DOCS / "commands.md")) == set()


def setting_keys(shape):
    match shape:
        case msgspec.inspect.StructType():
            for field in shape.fields:
                yield field.encode_name
                yield from setting_keys(field.type)
        case msgspec.inspect.UnionType():
            for option in shape.types:
                yield from setting_keys(option)
        case msgspec.inspect.DictType():
            yield from setting_keys(shape.value_type)
        case msgspec.inspect.VarTupleType():
            yield from setting_keys(shape.item_type)


def test_each_setting_is_documented():
    keys = set(setting_keys(msgspec.inspect.type_info(settings_type())))
    assert {"title", "recipients", "environment", "schedule", "max_missed_runs", "max_items"} <= keys
    assert keys - code_words(read(DOCS / "settings.md")) == set()


def links(page):
    inline = (child for token in MARKDOWN.parse(read(page)) for child in token.children or ())
    addresses = [token.attrs.get("href") or token.attrs.get("src") for token in inline]
    addresses += re.findall(r'<img src="([^"]+)"', read(page))
    return [unquote(address) for address in addresses if address and "://" not in address]


def anchors(page):
    tokens = MARKDOWN.parse(read(page))
    headings = (tokens[at + 1].content for at, token in enumerate(tokens) if token.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def is_dead(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return not target.exists() or (bool(anchor) and anchor not in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_link_is_dead(page):
    assert [link for link in links(page) if is_dead(page, link)] == []


def test_the_readme_leads_to_every_page():
    assert {f"docs/{page.name}" for page in DOCS.glob("*.md")} - set(links(ROOT / "README.md")) == set()


def imported(module):
    """The names, directly below `generator`, that a module imports anywhere in its text."""
    package = module.relative_to(ROOT).parts[:-1]
    for node in ast.walk(ast.parse(read(module))):
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] if node.level else ()
            names = [".".join(filter(None, [*base, node.module, alias.name])) for alias in node.names]
        else:
            continue
        yield from (found[1] for name in names if (found := re.match(r"generator\.([a-z]\w*)", name)))


def test_no_import_points_against_the_layers():
    rows = re.findall(r"^\| (`.*?) \|", sections(DOCS / "architecture.md")["Layers"], re.MULTILINE)
    depth = {name: place for place, row in enumerate(rows) for name in code_words(row)}
    top = ROOT / "generator"
    layer_of = {module: Path(module.relative_to(top).parts[0]).stem for module in top.rglob("*.py")}
    layer_of = {module: layer for module, layer in layer_of.items() if not layer.startswith("__")}
    assert set(layer_of.values()) - set(depth) == set()

    def is_allowed(layer, other):
        return other == layer or depth[other] > depth[layer] or depth[other] == len(rows) - 1

    wrong = [
        f"{module.relative_to(ROOT)} imports {other}"
        for module, layer in layer_of.items()
        for other in imported(module)
        if not is_allowed(layer, other)
    ]
    assert wrong == []
