import re

import pytest

from generator.reports.executions.paging import EXECUTIONS_A_PAGE
from tests.builders import execution

TASK = {
    "taskId": "task-1",
    "status": "system error",
    "dataProcess": {"name": "Load", "pid": "p-1", "revision": 3},
    "result": {"rows": "TASK RESULT"},
    "logics": [{"name": "read", "pid": "l-1", "status": "SystemError"}, {"name": "write", "status": "NOT_EXECUTE"}],
}


@pytest.mark.parametrize(
    ("written", "figure"),
    [
        ("success", "complete"),
        ("Error", "execution_error"),
        ("InProgress", "in_progress"),
        ("TIMEOUT", "timeout"),
        ("complete with error", "complete_with_error"),
        ("System  Error", "system_error"),
        ("Not Execute", "not_execute"),
        ("Paused", "other"),
    ],
)
def test_a_status_is_matched_whatever_its_case_and_the_http_status_says_nothing(content, written, figure):
    content.executions(execution("a", written, _status=200))
    assert content.figures()["executions"][figure] == 1


def test_an_id_counts_once_on_its_day_and_a_finished_record_wins(content):
    created = "2026-10-19T23:30:00Z"
    content.executions(execution("a", "Error", created, "2026-10-21T00:00:00Z", ["Boom"]), name="1.json")
    content.executions(execution("a", "Error", created, "2026-10-21T00:00:00Z", tasks=[TASK]), name="2.json")
    content.executions(execution("a", "In Progress", created), execution("A", created=created), name="3.jsonl")
    content.build()
    rows = {row["Execution"]: (row["Status"], row["Tasks"], row["Error"]) for row in content.table("executions")}
    assert rows == {"a": ("Execution Error", "1", "Boom"), "A": ("Complete", "", "")}
    assert [(row["Day"], row["Executions"]) for row in content.table("executions-by-day")] == [("2026-10-20", "2")]


def test_a_reply_with_encapsulation_off_is_reported_by_that_cause(content):
    content.executions({"rows": 3})
    assert "encapsulation off" in content.figures()["unreadable"][0]["reason"]


def test_the_tree_has_saved_logs_and_links_and_previews_only_when_asked(content):
    links = '[executions]\nlogic_url = "https://example.com/l/{pid}"\nrerun_url = "https://example.com/{id}/{task}"'
    content.settings(links)
    content.executions(execution("-x", "Error", tasks=[TASK], payload="THE PAYLOAD", data="THE DATA"))
    content.write("executions/-x/task-1/read.log", "2026-11-03T10:00:00.123456789Z\tError\tplaintext\tNo such table\n")
    content.build()
    page = content.page("executions/2026-11-03.html")
    for shown in ("System Error", "Not Execute", "10:00:00.123", "example.com/l/l-1", "example.com/-x/task-1"):
        assert shown in page
    assert [(row["Execution"], row["Error"]) for row in content.table("executions")] == [("'-x", "No such table")]
    private = re.compile(b"THE PAYLOAD|THE DATA|TASK RESULT")
    assert not any(private.search(path.read_bytes()) for path in content.site.rglob("*.*"))

    content.settings(f"show_payloads = true\n{links}")
    content.build()
    assert len(private.findall(content.page("executions/2026-11-03.html").encode())) == 3


def test_a_busy_day_is_split_into_pages_and_every_address_leads_to_its_execution(content):
    content.executions(*(execution(f"id{number:03}") for number in range(2 * EXECUTIONS_A_PAGE + 1)))
    content.build()
    addresses = re.findall(r'"\.\./(executions/[^"#]+)#([^"]+)"', content.page("last-30-days/executions.js"))
    pages = {name: content.page(name) for name, _ in set(addresses)}
    assert len(addresses) == 2 * EXECUTIONS_A_PAGE + 1
    assert max(page.count("<details") for page in pages.values()) <= EXECUTIONS_A_PAGE
    assert all(f'id="{anchor}"' in pages[name] for name, anchor in addresses)
