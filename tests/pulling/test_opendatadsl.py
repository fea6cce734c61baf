import gzip
import json
import threading
import time

import pytest

from tests.pulling.vendors import ODSL_TOKEN, Reply

MONDAY, TUESDAY = (f"deliveries/INTEGRATION_RISK_2026-11-0{day}.json" for day in (2, 3))


def test_stores_groups_reports_and_logs_as_the_vendor_gives_them(site, platform):
    log = platform.add("INTEGRATION_CORRECTIONS_CURVES", "2026-11-04", entries=[])
    platform.add("INTEGRATION_RISK", "2026-11-01", items=[])
    assert "OpenDataDSL: done; 4 new." in site.pull()
    assert {name: json.loads(data) for name, data in site.stored().items()} == {
        "groups.json": platform.groups,
        MONDAY: platform.records["INTEGRATION_RISK:2026-11-02"],
        TUESDAY: platform.records["INTEGRATION_RISK:2026-11-03"],
        "corrections/INTEGRATION_CORRECTIONS_CURVES_2026-11-04.json": log,
    }
    assert not platform.called("GAS_SUMMARY")


def test_the_default_period_runs_from_the_first_of_last_month_to_today_in_the_sites_zone(site, platform):
    site.now = site.now.replace(month=6, day=30, hour=23, minute=30)
    platform.add("INTEGRATION_RISK", "2026-06-01", items=[])
    site.pull(days=None)
    days = sorted(call.path[-10:] for call in platform.called("INTEGRATION_RISK"))
    assert (days[0], days[-1], len(days)) == ("2026-06-01", "2026-07-01", 31)


def test_a_token_and_another_environment(site, platform):
    platform.login = {"ODSL_TOKEN": ODSL_TOKEN}
    platform.settings += 'environment = "test"\n'
    site.pull()
    assert {call.headers["x-odsl-environment"] for call in platform.calls} == {"test"}
    assert MONDAY in site.stored()


def test_unchanged_files_are_left_untouched_even_if_spelt_differently(site, platform):
    site.pull()
    (site.content / MONDAY).write_bytes(gzip.compress((site.content / MONDAY).read_bytes() + b"\n"))
    before = {name: (site.content / name).stat().st_ino for name in site.stored()}
    assert "done; 3 unchanged." in site.pull()
    assert {name: (site.content / name).stat().st_ino for name in site.stored()} == before


def test_every_superseded_copy_is_kept(site, platform):
    versions = []
    for late in range(3):
        platform.add("INTEGRATION_RISK", "2026-11-02", items=[], updated=late)
        output = site.pull()
        versions.append(site.stored()[MONDAY])
    assert "1 changed, 2 unchanged" in output
    assert sorted(site.stored("superseded/deliveries").values()) == versions[:2]
    assert json.loads(versions[2])["data"]["updated"] == 2


def test_what_the_vendor_has_deleted_stays(site, platform):
    site.pull()
    del platform.records["INTEGRATION_RISK:2026-11-02"]
    (group,), platform.groups = platform.groups, []
    site.pull()
    site.now = site.now.replace(day=6)
    site.pull()
    assert MONDAY in site.stored()
    assert json.loads(site.stored()["groups.json"]) == [group | {"goneSince": "2026-11-05T12:00:00Z"}]


def test_groups_are_paged_and_lose_all_but_what_reports_need(site, platform):
    platform.largest_page = 7
    platform.groups = [
        {"_id": f"G{n:02}", "integration": {"report": "RISK", "corrections": {"mode": "send"}, "settings": {"k": "s"}}}
        for n in range(20)
    ] + [{"_id": "FAVOURITES", "name": "Mine"}]
    site.pull()
    assert json.loads(site.stored()["groups.json"]) == [
        {"_id": f"G{n:02}", "integration": {"report": "RISK", "corrections": {"mode": "send"}}} for n in range(20)
    ]


def test_a_list_that_does_not_advance_is_a_problem_and_reports_are_still_pulled(site, platform):
    platform.fail("group/v1", Reply(200, platform.groups, {"x-total-count": 5}))
    assert "groups.json: the list broke off after 1 record." in site.pull(expect=3)
    assert set(site.stored()) == {MONDAY, TUESDAY}


def test_a_stored_list_that_cannot_be_read_is_not_replaced(site, platform):
    (site.content / "groups.json").write_text('[{"_id": "OLD", ')
    assert "groups.json: the stored file cannot be read" in site.pull(expect=3)
    assert site.stored()["groups.json"] == b'[{"_id": "OLD", '


@pytest.mark.parametrize(
    "reply",
    [Reply(204), Reply(200), Reply(200, None), Reply(200, {}), Reply(200, {"ondate": "2026-11-02", "data": {"a": 1}})],
)
def test_an_empty_reply_or_another_days_record_means_no_report(site, platform, reply):
    platform.fail("2026-11-03", reply)
    site.pull()
    assert set(site.stored()) == {"groups.json", MONDAY}
    assert json.loads(site.stored()[MONDAY]) == platform.records["INTEGRATION_RISK:2026-11-02"]


@pytest.mark.parametrize("spelling", ["errorMessage", "ErrorMessage"])
def test_a_broken_record_is_stored_only_where_there_is_no_other(site, platform, spelling):
    site.pull()
    good = site.stored()[MONDAY]
    for day in ("2026-11-02", "2026-11-04"):
        platform.records[f"INTEGRATION_RISK:{day}"] = {"ondate": day, spelling: "Script\x1b[2J failed"}
    output = site.pull(expect=3)
    assert "INTEGRATION_RISK:2026-11-02: the platform could not make this report (Script\ufffd[2J failed)" in output
    assert site.stored()[MONDAY] == good
    assert spelling.encode() in site.stored()["deliveries/INTEGRATION_RISK_2026-11-04.json"]


@pytest.mark.parametrize("body", [b"<html>Sign in</html>", b'{"ondate": "2026-11-02", "da', b"[1]", b'{"a": 1}'])
def test_a_reply_that_is_no_report_is_not_stored(site, platform, body):
    platform.fail("2026-11-02", Reply(200, body))
    assert "INTEGRATION_RISK:2026-11-02: the reply is not" in site.pull(expect=3)
    assert set(site.stored()) == {"groups.json", TUESDAY}


def test_any_report_id_makes_a_plain_file_name_of_its_own(site, platform):
    platform.records.clear()
    keys = ["/../../UP", "A:B", "A_B", "A?B#C", "Zürich", "L" * 300, "L" * 301]
    for key in keys:
        platform.add(f"INTEGRATION_{key}", "2026-11-02", items=[])
    site.pull()
    names = list(site.stored("deliveries"))
    assert len(names) == len(keys)
    assert all(name.isascii() and not set(name) & set('/\\:?*"<>|') for name in names)


def test_an_account_without_reports_is_pointed_out(site, platform):
    platform.records.clear()
    assert "sees no integration reports" in site.pull(expect=3)


@pytest.mark.parametrize("status", [200, 400, 401, 403, 500])
def test_the_reason_for_a_refusal_is_taken_from_its_header(site, platform, status):
    platform.fail("2026-11-03", Reply(status, b"", {"x-odsl-error": "[4003] No policy grants read"}))
    assert "([4003] No policy grants read)" in site.pull(expect=3)


def test_a_secret_in_the_platforms_reason_is_not_printed(site, platform):
    platform.fail("2026-11-03", Reply(400, b"", {"x-odsl-error": "Cannot reach postgres://etl:hunter2@db01/x"}))
    assert "(Cannot reach postgres://[masked]@db01/x)" in site.pull(expect=3)


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        (Reply(404, b"", {"x-odsl-error": "No such environment"}), "answered 404 (No such environment)"),
        (Reply(204), "the reply was empty"),
        (Reply(200, {"ondate": "2026-10-01", "data": {"a": 1}}), "the record of another day"),
    ],
)
def test_no_report_at_all_is_a_problem(site, platform, reply, answer):
    platform.fail("/report/", reply)
    output = site.pull(expect=3)
    assert "Problem: OpenDataDSL: Of 3 reports asked for, none was there" in output
    assert answer in output


def test_a_weekend_without_reports_is_only_noted(site, platform):
    assert "Note: OpenDataDSL: Of 2 reports asked for" in site.pull(("2026-10-31", "2026-11-01"))


def test_a_stored_report_that_has_vanished_is_pointed_out(site, platform):
    platform.add("INTEGRATION_GAS", "2026-11-02", items=[])
    site.pull()
    platform.fail("INTEGRATION_RISK:", Reply(404))
    assert "INTEGRATION_RISK is stored for this period, but is now there for none" in site.pull()


@pytest.mark.parametrize("ondate", [{"_type": "VarDate", "value": "2026-11-02"}, 1793577600000, "2 Nov 2026"])
def test_a_report_is_stored_however_its_date_is_written(site, platform, ondate):
    platform.records["INTEGRATION_RISK:2026-11-02"]["ondate"] = ondate
    site.pull()
    assert MONDAY in site.stored()


def test_a_date_that_cannot_be_read_is_not_taken_for_another_day(site, platform):
    platform.records["INTEGRATION_RISK:2026-11-02"]["ondate"] = "Monday"
    assert "its ondate 'Monday' is not a date" in site.pull(expect=3)


def test_a_few_requests_run_at_a_time(site, platform):
    running, counts = set(), []

    def linger(call):
        running.add(threading.get_ident())
        time.sleep(0.03)
        counts.append(len(running))
        running.remove(threading.get_ident())

    platform.fail("/report/", linger)
    site.pull(("2026-10-19", "2026-11-03"))
    assert 1 < max(counts) <= 4
