import csv
import gzip
import json
import time
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import msgspec
import pytest

from generator.sources.celigo.stored import DownloadRecord
from tests.commands import figures, spawn
from tests.pulling.vendors import Celigo, Reply, span_of

FOLDER = "flow-events/production"
HEADER = b"traceKey,time,type\n"


def downloads(site, folder=FOLDER):
    records = (data for name, data in site.stored(folder).items() if name.endswith(".download.json"))
    return sorted((msgspec.json.decode(data, type=DownloadRecord) for data in records), key=lambda record: record.start)


def trace_keys(site, folder=FOLDER):
    files = (gzip.decompress(data).decode() for name, data in site.stored(folder).items() if name.endswith(".gz"))
    return sorted(row["traceKey"] for text in files for row in csv.DictReader(text.splitlines()))


def listed(site, kind):
    return json.loads(site.stored(FOLDER)[f"{kind}.json"])


def november(day, hour=0, minute=0):
    return datetime(2026, 11, day, hour, minute, tzinfo=UTC)


def test_a_download_is_recorded_with_its_flows_and_time(site, celigo):
    site.pull()
    (key,) = celigo.reports
    name = f"events_2026-11-02_2026-11-04_{key}.csv.gz"
    assert msgspec.json.decode(site.stored(FOLDER)[f"{name}.download.json"], type=DownloadRecord) == DownloadRecord(
        id=key,
        integration_id="shop",
        flow_ids=("orders", "refunds"),
        start=november(2),
        end=november(5),
        completed=site.now,
        file=name,
    )
    assert trace_keys(site) == ["SO-1"]


def test_the_first_pull_takes_all_that_is_in_reach_for_each_integration(site, celigo):
    celigo.add_flow("stock", integration="warehouse")
    output = site.pull(days=None)
    for flows in [("orders", "refunds"), ("stock",)]:
        own = [download for download in downloads(site) if download.flow_ids == flows]
        assert len(own) == 10
        assert (own[0].start, own[-1].end) == (november(5, 12, 10) - timedelta(30), november(5, 11, 50))
        assert all(earlier.end == later.start for earlier, later in pairwise(own))
    assert "Note: Celigo production: Beyond Celigo's reach of 30 days" in output
    assert "in full: 2026-10-01 to 2026-10-06." in output


def test_the_next_night_asks_only_for_the_time_since(site, celigo):
    days = ("2026-11-05", "2026-11-30")
    site.pull(days)
    site.pull(days)
    site.now += timedelta(1)
    site.pull(days)
    assert [span_of(report) for report in celigo.reports.values()] == [
        (november(5), november(5, 11, 50)),
        (november(5, 11, 50), november(6, 11, 50)),
    ]


def test_a_new_flow_is_caught_up_alone(site, celigo):
    site.pull()
    celigo.add_flow("returns")
    site.pull()
    assert [report["_flowIds"] for report in celigo.reports.values()] == [["orders", "refunds"], ["returns"]]


@pytest.mark.parametrize(("pattern", "damage"), [("*.gz", "unlink"), ("*.download.json", "garble")])
def test_a_download_that_was_removed_or_lost_its_record_is_fetched_again(site, celigo, pattern, damage):
    site.pull()
    (path,) = (site.content / FOLDER).glob(pattern)
    path.unlink() if damage == "unlink" else path.write_text("{")
    site.pull()
    assert len(celigo.reports) == 2


def test_a_download_that_builds_ignore_is_fetched_again(site, celigo):
    site.pull()
    site.settings += f'ignore = ["{downloads(site)[0].file}"]\n'
    site.pull()
    site.pull()
    assert len(celigo.reports) == 2


def test_days_that_were_pulled_in_time_or_precede_a_flow_are_not_called_lost(site, celigo):
    site.pull()
    site.now += timedelta(60)
    celigo.add_flow("returns", createdAt="2026-12-01T00:00:00.000Z")
    assert "Beyond" not in site.pull()
    output = site.pull(("2026-10-30", "2026-11-05"), expect=3)
    assert "not pulled in full for 2 of 3 flows: 2026-10-30 to 2026-11-01, 2026-11-05." in output


def test_lists_are_paged_and_keep_only_names_and_links(site, celigo):
    celigo.largest_page = 2
    celigo.lists["connections"] = [{"_id": f"c{n}", "name": "ERP", "http": {"token": "hunter2"}} for n in range(5)]
    celigo.lists["integrations"].append({"_id": "store", "name": "Store", "_parentId": "shop", "settings": "hunter2"})
    steps = [{"type": "import", "_importId": "i1", "hooks": "hunter2"}]
    celigo.add_flow("routed", routers=[{"branches": [{"pageProcessors": steps}]}], pageGenerators=[{"_exportId": "e1"}])
    site.pull()
    assert listed(site, "connections") == [{"_id": f"c{n}", "name": "ERP"} for n in range(5)]
    assert listed(site, "integrations")[1] == {"_id": "store", "name": "Store", "_parentId": "shop"}
    assert listed(site, "exports") == []
    assert listed(site, "flows")[2] == {
        "_id": "routed",
        "name": "Routed",
        "_integrationId": "shop",
        "pageGenerators": [{"_exportId": "e1"}],
        "routers": [{"branches": [{"pageProcessors": [{"type": "import", "_importId": "i1"}]}]}],
    }


def test_deleted_flows_and_steps_keep_their_names_and_are_not_asked_for(site, celigo):
    celigo.lists["exports"] = [{"_id": "e1", "name": "Get refunds"}]
    site.pull()
    celigo.lists["exports"] = []
    celigo.lists["flows"] = [celigo.lists["flows"][0] | {"name": "Sales"}]
    site.pull(("2026-11-02", "2026-11-05"))
    assert [(flow["name"], "goneSince" in flow) for flow in listed(site, "flows")] == [
        ("Sales", False),
        ("Refunds", True),
    ]
    assert listed(site, "exports")[0]["name"] == "Get refunds"
    assert downloads(site)[-1].flow_ids == ("orders",)


def test_a_list_that_is_forbidden_does_not_hold_up_the_events(site, celigo):
    celigo.fail("connections", Reply(403))
    assert f"{FOLDER}/connections.json: 127.0.0.1 answered 403. Check CELIGO_TOKEN" in site.pull(expect=3)
    assert trace_keys(site) == ["SO-1"]


def test_pages_that_lead_in_a_circle_end(site, celigo):
    celigo.fail("exports", Reply(200, [], {"Link": '</v1/exports?after=1>; rel="next"'}))
    assert "lead in a circle" in site.pull(expect=3)


def test_environments_stay_apart(site, celigo):
    with site.add(Celigo(site.now, "sandbox")) as sandbox:
        sandbox.add_flow("trial")
        sandbox.add_event("trial", november(3), "TEST-1")
        site.pull()
    assert (trace_keys(site), trace_keys(site, "flow-events/sandbox")) == (["SO-1"], ["TEST-1"])


@pytest.mark.parametrize(
    ("ending", "message", "keys"),
    [
        ({"status": "failed"}, "ended as failed", []),
        ({"status": "canceled"}, "ended as canceled", []),
        ({"status": "completed", "reportGenerationErrors": ["no log"]}, 'is partial (["no log"])', ["SO-1"]),
    ],
)
def test_a_failed_or_partial_report_is_recorded_and_asked_for_again(site, celigo, ending, message, keys):
    celigo.ending = ending
    assert f"Shop, 2026-11-02 to 2026-11-04: the report {message}" in site.pull(expect=3)
    assert trace_keys(site) == keys
    celigo.ending = {"status": "completed"}
    site.pull()
    assert sorted(download.is_whole for download in downloads(site)) == [False, True]


def test_a_refused_order_gives_the_vendors_reason(site, celigo):
    celigo.fail("eventreports", Reply(422, {"errors": [{"message": "Flow is locked"}]}))
    assert "Flow is locked" in site.pull(expect=3)
    assert len(celigo.called("eventreports")) == 1


def test_a_slow_report_is_collected_by_the_next_pull(site, celigo):
    celigo.settings += "wait_minutes = 0.002\n"
    celigo.stages = ["running"] * 1000
    assert "not ready after 0.002 minutes" in site.pull(expect=3)
    celigo.stages = []
    site.pull()
    assert (len(celigo.reports), trace_keys(site)) == (1, ["SO-1"])


def test_a_queue_that_stands_still_stops_the_source(site, celigo):
    celigo.settings += "wait_minutes = 0.0005\n"
    celigo.stages = ["queued"] * 1000
    celigo.add_flow("stock", integration="warehouse")
    assert "Stopped. 8 reports were not ready" in site.pull(days=None, expect=3)
    assert len(celigo.reports) < 20


def test_an_order_that_the_vendor_has_forgotten_is_placed_again(site, celigo):
    celigo.files.fail("", Reply(500))
    site.pull(expect=3)
    celigo.files.recover()
    celigo.reports.clear()
    site.pull()
    assert trace_keys(site) == ["SO-1"]
    assert not list(site.content.glob(".pull/**/*.json"))


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (Reply(403), "the link has expired"),
        (Reply(200, HEADER * 100, breaks_off=True), "the connection to the download host failed"),
        (Reply(200, gzip.compress(HEADER * 100, mtime=0)[:-4]), "cut short or damaged"),
        (Reply(200, gzip.compress(HEADER, mtime=0)[:-4], {"Content-Encoding": "gzip"}), "cut short or damaged"),
        (Reply(200, b"<html>Blocked</html>"), "not an event report"),
    ],
)
def test_a_bad_download_is_never_stored_and_is_tried_with_a_fresh_link(site, celigo, fault, message):
    celigo.files.fail("", fault, times=4)
    output = site.pull(expect=3)
    assert message in output
    assert "signed-" not in output
    assert not [name for name in site.stored(FOLDER) if "events" in name]
    site.pull()
    assert trace_keys(site) == ["SO-1"]
    assert len({call.query["signature"] for call in celigo.files.calls}) == 5


@pytest.mark.parametrize("times", [1, 5])
def test_an_empty_download_is_tried_again_at_once_and_then_ordered_again(site, celigo, times):
    celigo.files.fail("", Reply(200, b""), times=times)
    site.pull()
    assert trace_keys(site) == ["SO-1"]


@pytest.mark.parametrize("nothing", [b"", gzip.compress(b"", mtime=0)], ids=["plain", "gzip"])
@pytest.mark.parametrize("earlier", [0, 1])
def test_empty_downloads_cover_nothing_while_no_other_gets_through(site, celigo, nothing, earlier):
    if earlier:
        site.pull(("2026-11-01", "2026-11-01"))
    celigo.files.fail("", Reply(200, nothing), times=6 + earlier)
    assert "the download is empty" in site.pull(expect=3)
    assert len(downloads(site)) == earlier
    site.pull()
    assert trace_keys(site) == ["SO-1"]


def test_a_time_whose_reports_have_no_bytes_while_others_arrive_has_no_events(site, celigo, monkeypatch):
    with_header = celigo._csv
    monkeypatch.setattr(celigo, "_csv", lambda report: text if (text := with_header(report)).count(b"\n") > 1 else b"")
    celigo.add_flow("payroll", integration="people")
    assert "People, 2026-11-02 to 2026-11-04: two reports were empty" in site.pull()
    ordered = len(celigo.reports)
    site.pull()
    assert (len(celigo.reports), trace_keys(site)) == (ordered, ["SO-1"])
    summary = figures(site.content, "--from", "2026-11-02", "--to", "2026-11-04", "--as-of", "2026-11-05")
    assert summary["flow_events"]["production"]["days_not_covered"] == 0


def test_the_time_of_an_empty_download_that_was_recorded_is_pulled_again(site, celigo):
    times = {"startTime": "2026-11-02T00:00:00Z", "endTime": "2026-11-05T00:00:00Z"}
    record = {"_flowIds": ["orders", "refunds"], **times, "status": "completed", "file": ""}
    (site.content / FOLDER).mkdir(parents=True)
    (site.content / FOLDER / "events_old.download.json").write_bytes(msgspec.json.encode(record))
    site.pull()
    assert trace_keys(site) == ["SO-1"]


def test_a_report_of_no_events_counts_as_cover(site, celigo):
    celigo.files.fail("", Reply(200, HEADER))
    site.pull()
    site.pull()
    (download,) = downloads(site)
    assert (download.is_whole, download.file.rpartition(".")[2]) == (True, "csv")


def test_a_killed_pull_resumes_and_a_second_pull_meanwhile_is_refused(site, celigo):
    site.now = datetime.now(UTC)
    days = [str(site.now.date() - timedelta(n)) for n in (9, 5)]
    celigo.stages = []
    celigo.events.clear()
    for n in (8, 5):
        celigo.add_event("orders", site.now.replace(hour=12) - timedelta(n), f"SO-{n}")
    site.limits = "parallel = 1"
    celigo.files.fail("", lambda call: None, times=1)
    celigo.files.fail("", celigo.files.stall, times=1)

    with spawn("pull", site.content, "--from", days[0], "--to", days[1], env=site.prepare()) as process:
        try:
            while len(celigo.files.calls) < 2:
                assert process.poll() is None, process.stdout.read()
                time.sleep(0.01)
            assert "Another pull is writing" in site.pull(days, expect=1)
        finally:
            process.kill()
    assert trace_keys(site) == ["SO-8"]

    leftover = site.content / FOLDER / ".tallybook-0123.partial"
    leftover.write_text("half")
    site.pull(days)
    assert (len(celigo.reports), trace_keys(site), leftover.exists()) == (2, ["SO-5", "SO-8"], False)
