"""The same hostile text in every field of every input, looked for in every output."""

import csv
import email
import email.policy
import io
import json
import re
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from tests.builders import EVENT_HEADERS, Content, correction, event, execution, item
from tests.commands import run, tree

LEAKS = re.compile(r"hunter2|s3cr3t|private\.person|private-person|T0KEN", re.IGNORECASE)
TEXT = (
    '=cmd|x</script><evil onx="1">{{7*7}} [a](javascript:evil) ![i](https://evil.example/i) ../../up \x1b[31m\n'
    "Bcc: x =?utf-8?b?ZXZpbA==?= password=hunter2 private.person@example.com https://u:s3cr3t@example.com/ "
    "Bearer T0KEN12345"
)
IN_NAME = "<evil> private.person@example.com"
NOON = "2026-11-03T12:00:00Z"


def write_content(content):
    quoted = json.dumps(TEXT)
    links = "".join(f'{key}_url = "https://example.com/{{id}}/{{pid}}/{{task}}"\n' for key in ("process", "rerun"))
    content.settings(
        f"title = {quoted}\nshow_payloads = true\n[systems.{quoted}.targets]\nmin_sent_percent = 99\n"
        f'[corrections]\napprove_url = "https://example.com/{{id}}/{{group}}"\n[executions]\n{links}'
    )
    link = {"system": TEXT, "report": TEXT, "corrections": {"mode": TEXT}}
    content.write("groups.json", [{"_id": TEXT, "name": TEXT, "integration": link}])
    items = [item(state, TEXT, TEXT, groupName=TEXT, message=TEXT, preview=TEXT) for state in ("failed", TEXT)]
    content.report("2026-11-03", *items, system=TEXT, name=TEXT, file=f"{IN_NAME}.json")
    content.write(f"deliveries/bad {IN_NAME}.json", {"ondate": TEXT, "name": TEXT, "items": []})
    entries = [correction(s, TEXT + s, change=TEXT, message=TEXT) for s in ("waiting for approval", "failed", TEXT)]
    log = {"group": TEXT, "datasets": [TEXT], "entries": entries}
    content.write("corrections/log.json", {"ondate": "2026-11-03", "data": log})

    fields = dict.fromkeys({*EVENT_HEADERS, "_flowId"} - {"time", "timeTaken", "type"}, TEXT)
    quiet_days = [event(f"2026-10-{day}T12:00:00Z") for day in (20, 21, 22)]
    addresses = ["javascript:evil", "https://example.com/?token=hunter2"]
    rows = [event(NOON, **fields, type=kind) for kind in ("error", TEXT)]
    rows += [event(NOON, type="error", exportDataURI=address) for address in addresses]
    for environment in ("production", IN_NAME):
        content.events("a.csv", quiet_days + rows, environment)
    content.write("flow-events/names.json", [{"_id": TEXT, "name": TEXT, "_integrationId": TEXT}])

    named = {"name": TEXT, "pid": TEXT, "revision": TEXT}
    logic = named | {"status": TEXT, "logs": [{"time": TEXT, "level": TEXT, "message": TEXT}] * 3}
    task = {
        "taskId": TEXT,
        "status": "Timeout",
        "dataProcess": named,
        "result": {"password": "hunter2"},
        "logics": [logic],
    }
    records = [execution(TEXT + s, s, errors=[TEXT], tasks=[task], payload=TEXT) for s in (TEXT, "In Progress")]
    for record in records:
        record["_metadata"] |= {"triggerId": TEXT, "triggerType": TEXT}
    content.executions(*records)
    content.write("notes/2026-11-03.md", TEXT)


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    """Every output as text, by name."""
    folder = tmp_path_factory.mktemp("hostile")
    write_content(content := Content(folder))
    period = ["--period", "last-30-days"]
    texts = {"terminal": content.build(expect=3).output}
    run("build", content.path, "--single-file", "--out", content.site / "one.html", expect=3)
    texts |= {name: data.decode("utf-8-sig") for name, data in tree(content.site).items() if "plotly" not in name}
    for form in ("text", "json", "markdown"):
        texts[f"check {form}"] = run("check", content.path, "--format", form, expect=4).stdout
    link = ["--link", "https://example.com/site"]
    run("email", content.path, *period, *link, "--attach", "--out", folder / "mail.eml", expect=3)
    message = email.message_from_bytes((folder / "mail.eml").read_bytes(), policy=email.policy.default)
    texts["headers"] = "\n".join(f"{name}: {value}" for name, value in message.items())
    for part in (part for part in message.walk() if not part.is_multipart()):
        texts[f"mail/{part.get_filename() or 'body.' + part.get_content_subtype()}"] = part.get_content().lstrip(
            "\ufeff"
        )
    assert sorted(path.name for path in folder.iterdir() if path.name[0] != ".") == ["content", "mail.eml", "site"]
    return texts


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.found = []
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.found.append((tag, dict(attrs)))


def assert_inert(page, name):
    for tag, attributes in Tags(page).found:
        assert tag not in ("evil", "img"), name
        assert not any(attribute.startswith("on") for attribute in attributes), name
        assert not re.match("javascript", attributes.get("href") or ""), name


def test_no_credential_or_address_is_in_any_output_or_its_name(outputs):
    assert sum("[masked]" in text for text in outputs.values()) > 60
    assert [name for name, text in outputs.items() if LEAKS.search(name + text)] == []


def test_file_names_are_plain(outputs):
    assert [name for name in outputs if not re.fullmatch(r"(check )?[\w-]+([./][\w-]+)*", name, re.ASCII)] == []


def test_it_stays_text_in_pages(outputs):
    pages = {name: text for name, text in outputs.items() if name.endswith(".html")}
    assert sum("&lt;evil" in page for page in pages.values()) > 60
    for name, page in pages.items():
        assert_inert(page, name)


def test_it_stays_text_in_markdown(outputs):
    page = MarkdownIt("commonmark").enable("table").render(outputs["check markdown"])
    assert "&lt;evil" in page
    assert "<a " not in page
    assert_inert(page, "markdown")


def test_it_stays_text_in_scripts_and_chart_labels(outputs):
    scripts = [text for name, text in outputs.items() if name.endswith(".js") and not name.startswith("assets")]
    assert all(json.loads(text.removeprefix("tallybookData(").removesuffix(");\n")) for text in scripts)
    figure = json.loads(re.search(r'application/json">(.*?)</script>', outputs["last-30-days/flow-events.html"])[1])
    assert [series["label"].count("<evil") for series in figure["series"] if "evil" in series["label"]] == [1]


def test_no_csv_cell_is_a_formula(outputs):
    tables = [text for name, text in outputs.items() if name.endswith(".csv")]
    cells = [cell for text in tables for row in csv.reader(io.StringIO(text, newline="")) for cell in row]
    assert sum(cell.startswith("'=cmd") for cell in cells) > 100
    assert [cell for cell in cells if cell.lstrip().startswith(("=", "+", "@"))] == []


def test_it_adds_no_header_and_moves_no_cursor(outputs):
    assert not re.search(r"^Bcc", outputs["headers"], re.MULTILINE)
    for name in ("terminal", "check text", "check markdown", "headers"):
        assert "\x1b" not in outputs[name]
        assert "\nBcc" not in outputs[name], name
