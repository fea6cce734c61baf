import re

import pytest

from generator.reports.executions.paging import EXECUTIONS_A_PAGE
from tests.builders import execution
from tests.run_builders import branches_of, dag_run, invocation, node, task_instance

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


def addresses(content):
    content.build()
    return set(re.findall(r'"\.\./(executions/[^"#]+)#([^"]+)"', content.page("last-30-days/executions.js")))


def test_a_busy_day_is_split_into_pages_and_an_address_lasts_when_earlier_runs_are_added(content):
    def add(name, number, hour):
        runs = (execution(f"{name}{each}", created=f"2026-11-03T{hour}:00:00Z") for each in range(number))
        content.executions(*runs, name=f"{name}.jsonl")

    shared = set()
    for name, number, hour in (("a", 5, "11"), ("b", EXECUTIONS_A_PAGE, "09"), ("c", EXECUTIONS_A_PAGE, "11")):
        add(name, number, hour)
        shared |= (latest := addresses(content))
        pages = {page: content.page(page) for page, _ in shared}
        assert max(pages[page].count("<details") for page, _ in latest) <= EXECUTIONS_A_PAGE
        now = {anchor: page for page, anchor in latest}
        for page, anchor in shared:
            assert f'id="{anchor}"' in pages[page]
            assert page == now[anchor] or f'href="../{now[anchor]}#{anchor}"' in pages[page]
    assert len(latest) == 2 * EXECUTIONS_A_PAGE + 5
    assert len({page for page, anchor in shared if anchor == "a0"}) == 3


def logic(start, *logged):
    logs = [{"time": f"2026-11-03T10:00:{second:02}Z", "level": "Info", "message": text} for second, text in logged]
    return {"name": "read", "status": "Complete", "creationTimestamp": f"2026-11-03T10:00:{start:02}Z", "logs": logs}


def logs_shown(content, logics, saved):
    content.executions(execution("e", tasks=[{"taskId": "t", "status": "Complete", "logics": logics}]))
    lines = (f"2026-11-03T10:00:{second:02}.000000000Z\tInfo\tplaintext\t{text}\n" for second, text in saved)
    content.write("executions/e/t/read.log", "".join(lines))
    ((task,),) = (run.children for run in branches_of(content))
    return [[line.split()[-1] for _, text in step.logs for line in text.splitlines()] for step in task.children]


def test_the_lines_of_a_result_and_of_a_saved_log_all_show_once_and_in_order(content):
    own = [(1, "a"), (2, "b"), (3, "a"), (5, "d"), (6, "e")]
    assert logs_shown(content, [logic(0, *own)], [*own[:2], (4, "c")]) == [["a", "b", "a", "c", "d", "e"]]


def test_a_saved_log_is_shared_out_between_the_runs_of_a_logic(content):
    saved = [(1, "first"), (11, "second"), (12, "error")]
    assert logs_shown(content, [logic(0, saved[0]), logic(10)], saved) == [["first"], ["second", "error"]]


def test_by_task_counts_failures_and_retries_and_names_only_what_is_clearly_slower(content):
    records = []
    for number, day in enumerate(["09-20", "09-21", "09-22", "11-01", "11-02", "11-03"]):
        is_late, start = number > 2, f"2026-{day}T10:00:00Z"
        minutes = {"slower": 2 + 3 * is_late, "steady": 2, "erratic": (1, 2, 9, 1, 4, 5)[number]}
        records.append(dag_run(start=start, end=start, run=day))
        records += [
            task_instance(name, start=start, end=f"2026-{day}T10:0{took}:00Z", run=day)
            for name, took in minutes.items()
        ]
    records += [task_instance("flaky", "failed", attempt=3, run="11-03"), task_instance("idle", "skipped", run="11-03")]
    content.executions(*records)
    content.build()
    rows = [(row["Task"], row["Times"], row["Failed"], row["Retries"]) for row in content.table("executions-by-task")]
    assert rows[:2] == [("flaky", "1", "1", "2"), ("slower", "3", "0", "0")]
    assert [(row["Task"], row["Slower by (s)"]) for row in content.table("executions-slower")] == [("slower", "180")]
    figures = content.figures("--period", "last-30-days")
    assert (figures["executions"]["tasks"], figures["executions"]["tasks_failed"]) == (11, 1)
    assert not any("slower" in finding["text"] for finding in figures["findings"])


def test_pages_use_the_words_of_the_only_source_or_else_common_ones(content):
    content.write("executions/dbt.json", invocation(node("a", "warn", message="Got 1 result")))
    content.build()
    (row,) = content.table("executions")
    assert (row["Job"], row["Nodes"], row["Invocation"], row["Warnings"]) == (
        "shop build",
        "1",
        "inv-1",
        "1",
    )
    assert '<p class="remark warn">Got 1 result</p>' in content.page("executions/2026-11-03.html")
    content.executions(dag_run())
    content.build()
    assert {(row["Execution"], row["Source"]) for row in content.table("executions")} == {
        ("inv-1", "dbt"),
        ("r1", "Airflow"),
    }


def test_a_renamed_job_is_one_job(content):
    content.settings('[[expect]]\njob = "orders"\nwas = "old_orders"')
    content.executions(dag_run(), dag_run(dag="old_orders", start="2026-11-02T10:00:00Z"))
    content.build()
    assert [(row["DAG"], row["DAG runs"]) for row in content.table("executions-by-trigger")] == [("orders", "2")]


@pytest.mark.parametrize("payloads", [False, True])
def test_the_payloads_of_dbt_and_airflow_are_shown_only_when_asked(content, payloads):
    content.settings(f"show_payloads = {str(payloads).lower()}")
    record = invocation(node("a", compiled_code="CLASSIFIED"), env={"A": "CLASSIFIED"})
    content.write("executions/dbt.json", record | {"args": {"which": "run", "vars": {"a": "CLASSIFIED"}}})
    content.executions(dag_run(conf={"a": "CLASSIFIED"}), task_instance("a", rendered_fields={"a": "CLASSIFIED"}))
    content.build()
    assert sum(path.read_bytes().count(b"CLASSIFIED") for path in content.site.rglob("*.*")) == (5 if payloads else 0)
