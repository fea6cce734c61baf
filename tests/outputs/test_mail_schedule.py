"""A list's own period, `email --state`, and the service report."""

import json
import re

import pytest

from tests.builders import item
from tests.commands import run
from tests.mail_server import mail_server as mail_server
from tests.outputs.test_email import bodies, read, written


class Post:
    def __init__(self, content, server):
        self.content, self.server, self.state = content, server, content.path.parent / "state.json"
        content.healthy("2026-10-26", "2026-11-04")

    def lists(self, extra="", **periods):
        tables = (
            f'[email.lists.{name}]\nrecipients = {json.dumps([f"{name}@example.com"])}\nperiod = "{period}"\n'
            for name, period in periods.items()
        )
        self.content.write("site.toml", self.server.toml + "".join(tables) + extra)

    def night(self, day, *options, expect=0):
        """Returns who got which days, such as "ops 26 Oct to 1 Nov"."""
        self.server.received.clear()
        arguments = ("--state", self.state, "--as-of", f"2026-{day}", *options)
        self.output = run("email", self.content.path, *arguments, expect=expect).output
        return [
            " ".join([*(to.partition("@")[0] for to in each.recipients), re.search(", (.*?) 2026", subject)[1]])
            for each in self.server.received
            for subject in [each.message["Subject"]]
        ]


@pytest.fixture
def post(content, mail_server):
    return Post(content, mail_server("none"))


def test_each_list_gets_each_of_its_periods_once_and_a_missed_one_late(post):
    post.lists(day="yesterday", week="last-week", month="last-month")
    assert post.night("10-30") == ["day 29 Oct", "week 19 Oct to 25 Oct", "month 1 Sep to 30 Sep"]
    assert post.night("10-30") == []
    assert "No digest is due" in post.output
    assert post.night("10-31") == ["day 30 Oct"]
    late = ["day 31 Oct", "day 1 Nov", "day 2 Nov", "week 26 Oct to 1 Nov", "month 1 Oct to 31 Oct"]
    assert post.night("11-03") == late
    assert post.night("11-01") == post.night("11-03") == []


def test_a_rolling_period_goes_once_a_day_and_late_only_if_days_would_be_lost(post):
    post.lists(recent="last-7-days", month="this-month")
    assert post.night("10-29") == ["recent 23 Oct to 29 Oct", "month 1 Oct to 29 Oct"]
    assert post.night("10-29") == []
    assert post.night("11-02") == ["recent 27 Oct to 2 Nov", "month 1 Oct to 31 Oct", "month 1 Nov to 2 Nov"]


def test_a_late_digest_does_not_link_to_the_period_that_now_has_its_name(post):
    post.lists(week="last-week")
    post.night("10-30")
    assert len(post.night("11-09", "--link", "https://example.com/")) == 2
    late, newest = (bodies(each.message)[1] for each in post.server.received)
    assert "example.com/last-week/" in newest
    assert "example.com/last-week/" not in late


def test_a_long_stop_brings_the_latest_seven_and_names_the_rest(post):
    post.lists(day="yesterday")
    post.night("10-24")
    assert post.night("11-03")[::6] == ["day 27 Oct", "day 2 Nov"]
    assert "For 2026-10-24 to 2026-10-26, give --from and --to" in post.output


def test_only_those_who_were_refused_are_sent_to_again(post):
    post.lists('[email.lists.ops]\nrecipients = ["a@example.com", "Bo <B@example.com>"]\nperiod = "yesterday"\n')
    assert post.night("10-28") == ["a B 27 Oct"]
    post.server.replies["B@example.com"] = "450 Mailbox busy"
    assert post.night("10-30", expect=1) == ["a 28 Oct", "a 29 Oct"]
    assert post.output.count("450 Mailbox busy") == 1
    post.server.replies.clear()
    assert post.night("10-31") == ["B 28 Oct", "B 29 Oct", "a B 30 Oct"]


def test_a_night_when_the_server_refuses_all_loses_nothing(post):
    post.lists(day="yesterday")
    post.night("10-28")
    post.server.replies["tallybook@example.com"] = "451 Try later"
    assert post.night("10-29", expect=1) == []
    post.server.replies.clear()
    assert post.night("10-30") == ["day 28 Oct", "day 29 Oct"]


def test_the_command_lines_period_goes_before_a_lists_and_leaves_its_record_alone(post):
    post.lists(week="last-week")
    custom = ("--from", "2026-10-27", "--to", "2026-10-28")
    assert post.night("11-03", *custom) == ["week 27 Oct to 28 Oct"]
    assert post.night("11-04", *custom) == []
    assert post.night("11-04") == ["week 26 Oct to 1 Nov"]


def test_a_wrong_period_and_a_state_with_out_are_refused(post, tmp_path):
    post.lists(week="weekly")
    post.night("11-03", expect=2)
    assert "'weekly' is not a period" in post.output
    assert "email.lists" in post.output
    post.lists(week="last-week")
    post.night("11-03", "--out", tmp_path / "mail.eml", expect=2)
    assert not post.state.exists()


def known_trouble(content):
    content.settings(
        '[systems.Alpha]\nowner = "Ann Lee"\ntargets = { min_sent_percent = 99, min_on_time_percent = 80 }\n'
        '[email.lists.alpha]\nrecipients = ["a@example.com"]\nsystem = "Alpha"\nperiod = "last-month"\n'
    )
    content.healthy("2026-09-01", "2026-11-05")
    for day in ("10-06", "10-07", "11-04", "11-05"):
        content.report(f"2026-{day}", "sent", item("failed", message="Timeout"))
    content.report("2026-10-08", "failed", system="Beta")
    note = "ticket: https://tickets.example.com/OPS-7\nknown_until: 2026-11-09\nsystem: Alpha"
    content.write("notes/2026-11-04.md", f"---\n{note}\n---\nThe vendor is on it.")


def test_a_systems_month_reads_as_a_service_report(content, tmp_path):
    known_trouble(content)
    run("email", content.path, "--out", tmp_path / "mail.eml")
    message = read(tmp_path / "mail.eml")
    html, plain = bodies(message)
    assert message["Subject"].startswith("Tallybook: Alpha service report, 1 Oct to 31 Oct 2026")
    # October has 22 weekdays of two items, and two of those items failed.
    for line in (
        "Delivered: 95.5%, 42 of 44 items. Target MISSED: at least 99%.",
        "On time: 90.9%, 20 of 22 due reports. Target met: at least 80%.",
        "- May 2026: nothing was due or stored",
        "- Sep 2026: 100% delivered, 100% on time, 0 incidents",
        "- Oct 2026: 95.5% delivered (below target), 90.9% on time, 1 incident",
        "- Alpha was short from Tue 6 Oct to Wed 7 Oct. Recovered on Thu 8 Oct; 2 items affected.",
        "  Owner: Ann Lee",
    ):
        assert line in plain.splitlines()
    for text in ("42 of 44 items", "▼ 95.5%", "Recovered on Thu 8 Oct", "Timeout"):
        assert text in html
    assert "Beta" not in html + plain


def test_a_service_report_tells_of_an_open_incident_once_and_marks_its_missing_days(content, tmp_path):
    content.write("site.toml", 'as_of = 2026-11-01\n[[expect]]\nsystem = "Alpha"\nschedule = "daily"\n')
    for day in range(1, 30):
        content.report(f"2026-10-{day:02}", "sent")
    _, plain = bodies(written(tmp_path, content.path, "--period", "last-month", "--system", "Alpha"))
    assert "- Alpha has missed every report since Fri 30 Oct. Still open; 2 items affected." in plain.splitlines()
    assert "NEEDS ATTENTION" not in plain
    assert " 100 100 ! !" in plain


def test_a_findings_owner_note_and_ticket_show_in_mail_and_in_check(content, tmp_path):
    known_trouble(content)
    texts = bodies(written(tmp_path, content.path, "--period", "last-7-days"))
    texts += [run("check", content.path, "--format", form, expect=4).output for form in ("text", "markdown")]
    for text in texts:
        for said in ("Ann Lee", "Known until 9 Nov 2026", "The vendor is on it.", "https://tickets.example.com/OPS-7"):
            assert said in text
