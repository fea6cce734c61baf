"""Content on which a rule of release 0.1.0 gave another figure than today's. `freeze_release` seals each with it."""

from tests.builders import correction, event, execution, weekdays

PERIOD = ("--period", "2026-10")
HEAD = "system,ondate,item,status,time,cutoff\n"
TARGETS = """[targets]
min_sent_percent = 99
max_cutoff_missed = 0
max_corrections_waiting = 0
max_corrections_failed = 0
max_event_errors = 0
max_event_error_percent = 40
min_complete_percent = 90
[systems.Shop.targets]
min_sent_percent = 99
"""
CASES = {}


def case(write):
    CASES[write.__name__] = write
    return write


def table(content, *rows, name="table.csv"):
    """Every table has a failed row that no rule touches, for a forger to hide."""
    content.write("deliveries/plain.csv", f"{HEAD}Shop,2026-10-29,stock,failed,,\nShop,2026-10-29,rates,sent,,met\n")
    content.write(f"deliveries/{name}", HEAD + "".join(f"Shop,{row}\n" for row in rows))


def download(content, name, flows, start, end, **fields):
    record = {"_flowIds": flows, "_integrationId": "i1", "startTime": f"{start}T00:00Z", "endTime": f"{end}T00:00Z"}
    content.write(f"flow-events/production/{name}.download.json", record | fields)


def day_of_events(day, *keys, **fields):
    return [event(f"2026-10-{day}T12:00:00Z", traceKey=key, **fields) for key in keys]


@case
def nothing_that_changed(content):
    table(content, "2026-10-30,orders,sent,,")
    content.log("2026-10-30", correction("failed"), correction("sent", "B", sent="2026-11-02T09:00:00Z"))
    content.events("a.csv", day_of_events(30, "a", "b") + day_of_events(30, "c", type="error"))
    content.executions(*(execution(status, status, "2026-10-30T10:00:00Z") for status in ("Complete", "Timeout")))


@case
def other_words_for_a_status(content):
    table(content, "2026-10-30,orders,SUCCESS,,", "2026-10-30,stock,ERROR,,", "2026-10-30,rates,Zorp,,")


@case
def an_item_that_was_retried(content):
    table(content, "2026-10-30,orders,failed,02:00,", "2026-10-30,orders,sent,02:10,")


@case
def a_day_in_two_files(content):
    table(content, "2026-10-30,x1,sent,,", "2026-10-30,x2,sent,,", name="part1.csv")
    table(content, "2026-10-30,y1,sent,,", "2026-10-30,y2,sent,,", "2026-10-30,y3,sent,,", name="part2.csv")


@case
def rows_equal_but_for_the_cutoff(content):
    table(content, "2026-10-30,orders,sent,,met", "2026-10-30,orders,sent,,missed")


@case
def a_time_that_is_null(content):
    table(content, "2026-10-30,orders,failed,NULL,", "2026-10-30,stock,sent,,")


@case
def a_year_of_two_digits(content):
    table(content, "26-10-30,orders,failed,,", "2026-10-30,stock,sent,,")


@case
def two_encodings(content):
    table(content)
    lines = ["Müller,2026-10-30,a,sent,,\n".encode(), "Müller,2026-10-30,b,sent,,\n".encode("cp1252")]
    (content.path / "deliveries/table.csv").write_bytes(HEAD.encode() + b"".join(lines))


@case
def a_title_that_starts_with_a_brace(content):
    table(content)
    content.write("deliveries/table.csv", f"{{Export}}\n{HEAD}Shop,2026-10-30,a,sent,,\n")


@case
def days_with_no_report(content):
    content.healthy("2026-08-01", "2026-10-09", system="Shop")


@case
def a_monthly_feed_that_stopped(content):
    content.healthy("2026-10-01", "2026-10-31", system="Shop")
    for month in range(1, 9):
        content.report(f"2026-{month:02}-15", "sent", system="Monthly")


@case
def a_damaged_file_of_the_month_before(content):
    content.healthy("2026-09-21", "2026-10-31", system="Shop")
    content.write("deliveries/INTEGRATION_SHOP_2026-09-30.json", '{"ondate": ')


@case
def a_correction_twice_on_a_day(content):
    rows = ["failed,2026-10-30T15:00:00Z,", "sent,2026-10-30T08:00:00Z,2026-10-30T09:00:00Z"]
    lines = "".join(f"2026-10-30,G,CURVE,2026-10-01,{row}\n" for row in rows)
    content.write("corrections/table.csv", f"day,group,id,ondate,status,received,sent\n{lines}")


@case
def other_words_for_a_correction(content):
    lines = "2026-10-30,G,A,2026-10-01,Success\n2026-10-30,G,B,2026-10-01,failed\n"
    content.write("corrections/table.csv", f"day,group,id,ondate,status\n{lines}")


@case
def a_correction_sent_before_it_was_received(content):
    content.log("2026-10-30", correction("sent", sent="2026-11-01T04:00:00Z"), correction("failed", "B"))


@case
def a_correction_left_waiting(content):
    content.log("2026-09-28", correction("waiting for approval"))
    for day in weekdays("2026-10-26", "2026-10-30"):
        content.log(day)


@case
def downloads_joined_into_one_file(content):
    first = content.events("a.csv", day_of_events(29, "a", type="error") + day_of_events(30, "b"))
    second = content.events("b.csv", day_of_events(30, "b", "c"))
    first.write_bytes(first.read_bytes() + second.read_bytes())
    second.unlink()


@case
def a_download_saved_again(content):
    content.events("a.csv", day_of_events(30, "000123") + day_of_events(30, "x", type="error"))
    content.events("b.csv", day_of_events(30, "123") + day_of_events(30, "x", type="error"))


@case
def errors_that_were_resolved(content):
    content.events(
        "a.csv", [each for kind in ("export", "error", "resolve") for each in day_of_events(30, "a", type=kind)]
    )


@case
def a_download_that_failed(content):
    download(content, "a", ["f1"], "2026-10-01", "2026-11-01", status="failed")
    content.events("by hand.csv", day_of_events("01", "a") + day_of_events(31, "b"))


@case
def one_flow_of_two_downloaded(content):
    download(content, "a", ["f1", "f2"], "2026-10-01", "2026-10-30", file="a.csv")
    content.events("a.csv", day_of_events(28, "a", _flowId="f1") + day_of_events(28, "b", _flowId="f2"))
    download(content, "b", ["f1"], "2026-10-30", "2026-11-01", file="b.csv")
    content.events("b.csv", day_of_events(30, "c", _flowId="f1"))


@case
def two_results_of_one_execution(content):
    content.executions(
        *(execution("one", status, "2026-10-30T10:00:00Z") for status in ("Complete", "Execution Error"))
    )


@case
def a_misspelt_system_in_the_settings(content):
    table(content)
    content.settings(f"{TARGETS}[systems.Shpo.targets]\nmin_sent_percent = 90\n")


@case
def a_group_that_was_deleted(content):
    content.healthy("2026-10-01", "2026-10-31", system="Shop")
    group = {"_id": "OLD", "goneSince": "2026-01-10T02:00:00Z", "integration": {"system": "Old", "report": "OLD"}}
    content.write("groups.json", [group])


@case
def a_group_that_two_systems_have(content):
    rows = "Shop,2026-10-30,Prices,a,sent\nZenith,2026-10-30,Prices,a,sent\n"
    content.write("deliveries/table.csv", f"system,ondate,group,item,status\n{rows}")
    content.write("corrections/table.csv", "day,group,id,ondate,status\n2026-10-30,Prices,A,2026-10-01,failed\n")
    content.settings(f"{TARGETS}max_corrections_failed = 0\n[systems.Zenith.targets]\nmax_corrections_failed = 0\n")


@case
def a_correction_that_names_its_system(content):
    a_group_that_two_systems_have(content)
    lines = "day,group,id,ondate,status,system\n2026-10-30,Prices,A,2026-10-01,failed,Shop\n"
    content.write("corrections/table.csv", f"{lines}2026-10-30,Prices,A,2026-10-01,sent,Zenith\n")


@case
def a_note_with_no_fences(content):
    table(content)
    content.write("notes/2026-10-30.md", 'system = "Shop"\n\nAn outage.\n')


@case
def a_log_with_other_names_for_its_times(content):
    entry = {"key": "A|2026-10-01", "status": "sent", "receivedAt": "2026-10-30T08:00Z", "sentAt": "2026-10-30T09:00Z"}
    content.log("2026-10-30", entry)


@case
def a_job_that_stopped_and_one_that_hangs(content):
    days = weekdays("2026-08-03", "2026-10-09")
    content.executions(*(execution(day, created=f"{day}T10:00:00Z") for day in days))
    content.executions(execution("hangs", "In Progress", "2026-10-31T10:00:00Z"), name="more.jsonl")
