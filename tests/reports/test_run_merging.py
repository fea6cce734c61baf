"""Runs from a table, which may have no ids, or only tasks."""

from generator.reports.executions import tree
from tests.run_builders import branches_of, report_of, runs_of


def table(content, header, *rows):
    """Writes each row to a file of its own, the last first. Times are of 3 November unless they say otherwise."""
    for number, row in enumerate(rows):
        cells = [f"2026-11-03T{cell}Z" if cell[2:3] == ":" else cell for cell in row.split(",")]
        content.write(f"executions/{len(rows) - number}.csv", f"job,{header}\nLoad,{','.join(cells)}\n")
    return [(run.status, run.tasks, run.retries) for run in runs_of(content)]


def test_rows_with_no_id_are_a_run_each_unless_the_attempt_goes_on(content):
    rows = ["01:00,failed,1", "01:10,running,2", "01:10,ok,2", "05:00,failed,1"]
    assert table(content, "started,status,attempt", *rows) == [("Complete", None, 1), ("Execution Error", None, 0)]


def test_task_rows_with_no_id_make_a_new_run_when_a_task_comes_round_again(content):
    rows = ["01:00,ok,a", "01:05,failed,b", "23:58,ok,a", "2026-11-04T00:03Z,ok,b", "2026-11-05T09:00Z,ok,c"]
    expected = [("Execution Error", 2, 0), ("Complete", 2, 0), ("Complete", 1, 0)]
    assert table(content, "started,status,task", *rows) == expected


def test_task_rows_with_no_id_belong_to_the_run_row_that_they_fall_within(content):
    rows = ["01:00,01:30,ok,", "01:05,01:06,ok,a", "02:00,02:30,failed,", "02:05,02:06,failed,a", "02:07,02:08,ok,b"]
    assert table(content, "started,ended,status,task", *rows) == [("Complete", 1, 0), ("Execution Error", 2, 0)]


def test_rows_that_nothing_orders_count_as_the_worse_and_are_reported(content):
    assert table(content, "id,started,status", "7,01:00,ok", "7,01:00,failed") == [("Execution Error", None, 0)]
    (problem,) = content.figures()["unreadable"]
    assert "the run of Load at 3 Nov 2026 01:00 as both Execution Error and Complete" in problem["reason"]


def test_a_jobs_day_leaves_out_skipped_runs_and_knows_how_it_ended(content):
    rows = ["01:00,01:02,failed,Locked", "02:00,02:00,skipped,", "03:00,03:04,cancelled,", "04:00,04:06,ok,"]
    table(content, "started,ended,status,message", *rows)
    (day,) = report_of(content).daily_facts()
    assert (day.expected, day.good, day.failed, day.ended_well, day.took) == (3, 1, 1, True, 240_000)
    assert (day.outcome, day.causes) == ("1 of 3 complete, 1 failed, 1 skipped, 1 ended otherwise", "Cancelled\nLocked")


def test_a_page_with_too_many_tasks_shows_the_worst_and_says_so(content, monkeypatch):
    monkeypatch.setattr(tree, "TASKS_A_RUN", 2)
    table(content, "id,started,status,task", "7,01:00,ok,a", "7,01:01,ok,b", "7,01:02,failed,c")
    (run,) = branches_of(content)
    assert [task.title for task in run.children] == ["c", "a"]
    assert any(fact.text.startswith("The 2 of 3 that went worst") for fact in run.facts)
