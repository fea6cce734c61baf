"""What is called new, worse and resolved, and what is not."""

import json
import random
from collections import Counter

import pytest

from tests.alerts.conftest import EXPECTED
from tests.builders import correction, event, execution, item

FAILED = ("sent", item("failed", "Power", message="Timeout"))
GOOD = ("sent", "sent")
NOTHING_DUE = '[[expect]]\nsystem = "Alpha"\nuntil = 2026-10-31\n'


def test_an_incident_is_announced_once_and_resolved_once(nights):
    assert "alerts start here, with no trouble open" in nights.text()
    nights.report(1, *FAILED)
    (line,) = nights.lines(2)
    assert line.startswith("New: Alpha was short on its latest report day, Sun 1 Nov. ")
    assert "Timeout" in line
    assert "Owner: Ann. Details: https://reports.example.com/feeds/alpha-" in line
    assert "Nothing new for ops" in nights.run(2).output
    nights.report(2, *FAILED)
    assert nights.lines(3) == []
    nights.report(3, *GOOD)
    (line,) = nights.lines(4)
    assert line.startswith("Resolved: Alpha was good again on Tue 3 Nov, after trouble from Sun 1 Nov.")
    nights.report(4, *GOOD)
    nights.run(5)
    assert nights.server.posts == []


def test_the_first_run_gives_one_summary_and_no_history(nights):
    nights.state.unlink()
    nights.content.report("2026-10-28", *FAILED)
    for number in range(9):
        nights.content.report("2026-10-31", *FAILED, system=f"S{number}")
    assert nights.verbs(1) == ["Open"] * 5
    assert "with 9 open" in nights.text()
    assert "Not listed here: 4 open." in nights.text()
    assert nights.lines(1) == []


def test_trouble_that_changes_kind_is_the_same_trouble(nights):
    nights.report(1, *FAILED)
    assert nights.verbs(2) == ["New"]
    assert nights.verbs(4) == []
    nights.report(4, *FAILED)
    assert nights.verbs(5) == []
    nights.report(5, *GOOD)
    assert nights.verbs(6) == ["Resolved"]


def test_a_higher_level_is_worse_only_once(nights):
    for day, items, verbs in [(1, ["waiting"], ["New"]), (2, FAILED, ["Worse"]), (3, ["waiting"], []), (4, FAILED, [])]:
        nights.report(day, *items)
        assert nights.verbs(day + 1) == verbs


def test_trouble_between_two_runs_takes_one_line(nights):
    nights.report(1, *FAILED)
    nights.report(2, *GOOD)
    (line,) = nights.lines(3)
    assert line.startswith("Came and went: Alpha was short on Sun 1 Nov, resolved on Mon 2 Nov.")
    assert nights.lines(3) == []


def test_a_relapse_between_two_runs_is_a_new_incident(nights):
    nights.report(1, *FAILED)
    nights.run(2)
    for day, items in enumerate([GOOD, FAILED, GOOD, FAILED], 2):
        nights.report(day, *items)
    assert nights.verbs(6) == ["New", "Came and went", "Resolved"]
    assert nights.verbs(6) == []


def test_late_reports_that_fill_the_gap_resolve_it(nights):
    assert nights.verbs(3) == ["New"]
    nights.report(2, *GOOD)
    assert nights.verbs(3) == ["Resolved"]
    nights.report(1, *GOOD)
    assert nights.verbs(3) == []


def test_a_bad_report_that_is_lost_or_unreadable_resolves_nothing(nights):
    nights.settings(expected='[[expect]]\nsystem = "Alpha"\nschedule = "none"\n')
    bad = nights.report(1, *FAILED)
    assert nights.verbs(2) == ["New"]
    bad.unlink()
    assert nights.verbs(2) == []
    nights.report(1, "sent")
    assert nights.verbs(2) == []
    bad.write_text("{")
    (line,) = nights.lines(2, expect=3)
    assert line.startswith("New: The figures are incomplete: deliveries/INTEGRATION_ALPHA_2026-11-01.json could not")
    nights.report(1, *FAILED)
    (line,) = nights.lines(2)
    assert line.startswith("Resolved: deliveries/INTEGRATION_ALPHA_2026-11-01.json can be read again.")
    assert nights.verbs("2027-02-01")[:1] != ["Resolved"]


def test_a_day_that_is_good_only_as_far_as_it_can_be_read_resolves_nothing(nights):
    nights.settings(expected=NOTHING_DUE)
    runs = [execution("a", "System Error", "2026-11-01T10:00:00Z")]
    nights.content.executions(*runs)
    assert nights.verbs(2) == ["New"]
    path = nights.content.executions(*runs, execution("b", created="2026-11-02T10:00:00Z"))
    whole = path.read_text()
    path.write_text(whole + '{"_metadata": {"executionId": "c", "status": "System Er')
    assert nights.verbs(3, expect=3) == ["New"]
    assert nights.verbs(3, expect=3) == []
    path.write_text(whole)
    assert nights.verbs(3) == ["Resolved", "Resolved"]


def test_a_file_that_was_always_damaged_holds_back_no_resolution(nights):
    nights.content.write("deliveries/junk.json", "{")
    nights.report(1, *FAILED)
    assert nights.verbs(2, expect=3) == ["New", "New"]
    nights.report(2, *GOOD)
    assert nights.verbs(3, expect=3) == ["Resolved"]


def test_one_more_unreadable_night_is_no_news_and_a_removed_file_is_not_resolved(nights):
    nights.settings(expected=NOTHING_DUE)
    files = [nights.content.write("deliveries/INTEGRATION_ALPHA_2026-11-01.json", "{")]
    assert nights.verbs(2, expect=3) == ["New"]
    files.append(nights.content.write("deliveries/INTEGRATION_ALPHA_2026-11-02.json", "{"))
    assert nights.verbs(3, expect=3) == []
    for file in files:
        file.unlink()
    assert nights.verbs(3) == ["Closed"]


def test_retirement_and_planned_work_close_trouble(nights):
    nights.report(1, *FAILED)
    nights.run(2)
    note = nights.content.write("notes/2026-11-01.md", "---\nsystem: Alpha\nplanned: true\n---\nMoving.")
    (line,) = nights.lines(2)
    assert line.startswith("Closed: The trouble of Alpha from Sun 1 Nov is now marked as planned work.")
    note.unlink()
    assert nights.verbs(2) == ["New"]
    nights.settings(expected=f"{EXPECTED}until = 2026-11-01\n")
    (line,) = nights.lines(3)
    assert line.startswith("Closed: Alpha is retired")
    assert nights.lines(4) == []


def test_a_known_incident_says_so_and_speaks_again_when_its_time_is_up(nights):
    known = "---\nsystem: Alpha\nticket: https://tickets.example.com/OPS-7\nknown_until: 2026-11-03\n---\nIn hand."
    nights.content.write("notes/2026-11-01.md", known)
    nights.report(1, *FAILED)
    (line,) = nights.lines(2)
    assert line.startswith("Known: Alpha was short")
    assert "Known until Tue 3 Nov. Owner: Ann. Ticket: https://tickets.example.com/OPS-7 " in line
    assert nights.lines(3) == []
    (line,) = nights.lines(4)
    assert line.startswith("Worse: ")
    assert "It was known until Tue 3 Nov, and is still open." in line
    assert nights.lines(5) == []


def test_corrections_are_resolved_only_once_they_are_sent(nights):
    nights.settings(expected=NOTHING_DUE)
    content = nights.content
    content.groups(G="Alpha")
    log = content.log("2026-11-02", correction("waiting for approval"))
    assert nights.verbs(3) == ["New"]
    log.unlink()
    content.log("2026-11-01", correction("sent", "OTHER"))
    assert nights.verbs(3) == []
    content.log("2026-11-02", correction("waiting for approval"))
    assert nights.verbs(3) == []
    content.log("2026-11-03", correction("failed"))
    (line,) = nights.lines(4)
    assert line.startswith("New: 1 correction for Alpha could not be sent")
    content.log("2026-11-04", correction("to send"))
    assert nights.verbs(5) == []
    content.log("2026-11-05", correction("sent"))
    (line,) = nights.lines(6)
    assert line.startswith("Resolved: The failed corrections for Alpha have been sent or ignored.")


def test_a_stuck_run_is_resolved_only_by_its_own_end(nights):
    nights.settings(expected=NOTHING_DUE)
    stuck, other = execution("a", "In Progress", "2026-11-01T10:00:00Z"), execution("b", created="2026-11-01T14:00:00Z")
    nights.content.executions(stuck, other)
    (line,) = nights.lines(2)
    assert "stuck in progress" in line
    nights.content.executions(other)
    assert nights.verbs(2) == []
    nights.content.executions(execution("a", created="2026-11-01T10:00:00Z"), other)
    assert nights.verbs(2) == ["Resolved"]


def test_a_new_flow_error_is_resolved_by_days_without_it_and_not_by_age(nights):
    nights.settings(expected=NOTHING_DUE)

    def store(day, errors=0):
        rows = [event(f"2026-11-{day:02}T10:{at:02}:00Z", traceKey=f"K{at}", _flowId="f1") for at in range(30)]
        rows[:errors] = [row | {"type": "error", "code": "E1", "message": "No stock"} for row in rows[:errors]]
        nights.content.events(f"2026-11-{day:02}.csv", rows)

    def told(day):
        nights.run(day)
        return [line.partition(":")[0] for line in nights.text().splitlines()[1:] if "new error" in line]

    for day in range(1, 5):
        store(day, errors=day == 4)
    assert told(5) == ["New"]
    assert told("2026-11-09") == []
    store(9)
    store(10)
    assert told(11) == ["Resolved"]
    assert told(12) == []


def test_an_unknown_name_is_resolved_when_it_is_corrected(nights):
    nights.settings('[systems.Alpah]\nowner = "Ann"\n')
    assert nights.verbs(1) == ["New"]
    nights.settings()
    assert nights.verbs(1) == ["Resolved"]


@pytest.mark.parametrize("terms", ['schedule = "daily"\ndue = "06:00"', 'schedule = "0 10,20 * * *"'])
def test_a_job_that_ends_well_but_is_late_or_misses_runs_has_not_recovered(nights, terms):
    nights.settings(f'[[expect]]\njob = "t-1"\nfrom = 2026-11-01\n{terms}\n', expected=NOTHING_DUE)
    runs = [execution(f"e{day}", created=f"2026-11-0{day}T10:00:00Z") for day in (1, 2, 3)]
    for day, verbs in [(1, ["New"]), (2, []), (3, [])]:
        nights.content.executions(*runs[:day])
        assert nights.verbs(day + 1) == verbs


def test_a_period_with_no_data_is_resolved_by_data(nights):
    nights.settings(expected='[[expect]]\nsystem = "Alpha"\nschedule = "none"\n')
    nights.content.executions(execution("old", created="2026-01-05T10:00:00Z"))
    assert nights.verbs(1) == ["New"]
    nights.content.executions(execution("new", created="2026-10-31T10:00:00Z"))
    assert nights.lines(1) == ["Resolved: There are executions again."]


@pytest.mark.parametrize("seed", range(3))
def test_whatever_the_days_and_missed_nights_each_incident_is_announced_and_ended_once(nights, seed):
    chance, verbs = random.Random(seed), Counter()
    outcomes = [GOOD, GOOD, GOOD, ("sent", "failed"), ("sent", "waiting"), None]
    for day in range(1, 21):
        if items := GOOD if day == 20 else chance.choice(outcomes):
            nights.report(day, *items)
        if day == 20 or chance.random() < 0.5:
            verbs.update(nights.verbs(day + 1))
    incidents = nights.content.figures("--as-of", "2026-11-21")["incidents"]
    assert verbs["New"] + verbs["Came and went"] == len(incidents) > 0
    assert verbs["Resolved"] == verbs["New"]


@pytest.mark.parametrize("status", ["too old", "skipped"])
def test_corrections_are_closed_and_not_resolved_if_one_was_given_up(nights, status):
    nights.settings(expected=NOTHING_DUE)
    nights.content.groups(G="Alpha")
    nights.content.log("2026-11-01", correction("waiting for approval", "A"), correction("waiting for approval", "B"))
    assert nights.verbs(2) == ["New"]
    nights.content.log("2026-11-02", correction(status, "A"), correction("waiting for approval", "B"))
    assert nights.verbs(3) == []
    nights.content.log("2026-11-03", correction("sent", "B"))
    (line,) = nights.lines(4)
    assert line.startswith("Closed: The correction of A for ")
    assert f"was not sent to Alpha, and is now “{status}”." in line
    assert nights.verbs(5) == []


def test_a_new_name_makes_no_new_trouble(nights):
    content = nights.content
    content.report("2026-10-29", *FAILED)
    nights.report(1, *FAILED)
    content.groups(G="Alpha")
    content.log("2026-11-01", correction("failed"))
    failed = execution("a", "System Error", "2026-11-01T10:00:00Z")
    content.executions(failed)
    assert nights.verbs(2) == ["New", "New", "New", "Came and went"]
    renamed = EXPECTED.replace("Alpha", "Omega") + 'was = "alpha"\n[[expect]]\njob = "Prices"\nwas = "T-1"\n'
    nights.settings(expected=renamed)
    assert nights.lines(2) == []
    nights.report(2, *GOOD, system="Omega")
    content.log("2026-11-02", correction("sent"))
    content.executions(failed, execution("b", created="2026-11-02T10:00:00Z"))
    assert nights.verbs(3) == ["Resolved"] * 3
    assert "Omega was good again" in nights.text()


def test_a_missed_target_is_announced_once_and_closed_only_by_a_whole_figure(nights):
    owned = '[notify.other]\nurl_env = "OTHER_URL"\nowner = "Ann"\n[systems.Alpha.targets]\nmin_sent_percent = 94\n'
    nights.settings(owned)
    nights.run(1)
    bad = nights.report(1, *FAILED)
    missed = "New: A target is missed. Alpha: items delivered: 93.8% over the last 30 days, against at least 94%."
    assert nights.lines(2)[1].startswith(f"{missed} Owner: Ann.")
    assert missed in nights.text("other")
    assert nights.lines(2) == []
    whole = bad.read_text()
    bad.write_text("{")
    assert nights.verbs(2, expect=3) == ["New"]
    bad.write_text(whole)
    nights.report(2, *GOOD)
    assert nights.lines(3)[-1].startswith("Closed: A target is met again. Alpha: items delivered: 94.4% over")
    assert nights.lines(3) == []


def test_a_target_that_is_removed_is_closed(nights):
    nights.settings("[targets]\nmax_executions_failed = 0\n")
    (line,) = nights.lines(1)
    assert line.startswith("New: A target is missed. Executions failed: not known over")
    nights.settings()
    (line,) = nights.lines(1)
    assert line.startswith("Closed: A target no longer applies. Executions failed.")


def test_vanished_items_are_each_announced_and_resolved_only_by_their_return(nights):
    def store(days, names):
        return [nights.report(day, *(item("sent", name) for name in names)) for day in days]

    for old in nights.content.path.glob("deliveries/*"):
        old.unlink()
    history = store(range(1, 10), "ABC")
    store([10, 11], "AB")
    (line,) = nights.lines(12)
    assert line.startswith("New: Alpha no longer reports C,")
    store([12, 13], "A")
    (line,) = nights.lines(14)
    assert line.startswith("New: Alpha no longer reports C and B,")
    for old in history:
        old.unlink()
    store([14], "A")
    assert nights.lines(15) == []
    store([15], "ABC")
    (line,) = nights.lines(16)
    assert line.startswith("Resolved: Alpha reports C and B again.")


def test_a_table_of_corrections_follows_its_systems_new_name_and_its_feeds_owner(nights):
    table = "system,group,day,id,ondate,status\nAlpha,FX,2026-11-01,EUR,2026-10-30,failed\n"
    nights.content.write("corrections/log.csv", table)
    nights.settings(expected=EXPECTED.replace("Alpha", "Alpha Two") + 'was = "Alpha"\n')
    nights.report(1, *GOOD)
    (line,) = nights.lines(2)
    assert line.startswith("New: 1 correction for Alpha Two could not be sent")
    assert "Owner: Ann." in line


def test_an_old_gap_in_the_downloads_hides_no_new_one(nights):
    def store(day):
        nights.content.events(f"2026-11-{day:02}.csv", [event(f"2026-11-{day:02}T10:00:00Z")])

    nights.settings(expected=NOTHING_DUE)
    store(1)
    assert nights.verbs(2) == ["New"]
    store(2)
    assert nights.verbs(3) == []
    (line,) = nights.lines(4)
    assert "Errors may have gone unseen on 3 Nov 2026 and " in line
    assert nights.verbs(5) == []


def test_a_paused_job_is_resolved_when_it_runs_again(nights):
    def store(day, is_paused):
        dag = {"dag_id": "load", "is_paused": is_paused, "timetable_summary": "0 10 * * *", "timezone": "UTC"}
        nights.content.write("executions/dags.json", json.dumps({"dags": [dag]}))
        nights.content.write(f"executions/{day}.csv", f"job,started,status\nload,2026-11-{day:02} 10:00:00,success\n")

    nights.settings(expected=NOTHING_DUE)
    store(1, is_paused=True)
    assert nights.verbs(2) == ["New"]
    assert nights.verbs(3) == []
    store(3, is_paused=False)
    assert nights.lines(4)[-1].startswith("Resolved: load is no longer paused.")


def test_a_stuck_run_reaches_its_jobs_owner_once_however_old_it_grows(nights):
    owned = '[notify.other]\nurl_env = "OTHER_URL"\nowner = "Bo"\n[[expect]]\njob = "load"\nowner = "Bo"\n'
    nights.settings(f'{owned}schedule = "none"\n', expected=NOTHING_DUE)
    nights.content.write("executions/runs.csv", "job,started,status\nload,2026-11-01T02:00,running\n")
    nights.run(2)
    assert "load has been stuck in progress" in nights.text("other")
    nights.run("2026-12-10")
    assert "stuck" not in nights.text("other")
