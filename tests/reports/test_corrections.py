from tests.builders import correction, item, weekdays
from tests.commands import run


def test_a_carried_correction_is_shown_once_as_the_periods_latest_log_has_it(content):
    for day in weekdays("2026-10-05", "2026-10-30"):
        content.log(day, correction("waiting for approval"))
    content.log("2026-11-02", correction("sent", sent="2026-11-02T10:14:00Z"))
    october, recent = (content.figures("--period", name)["corrections"] for name in ("2026-10", "last-30-days"))
    assert (october["corrections"], october["waiting_for_approval"], october["sent"]) == (1, 1, 0)
    assert (recent["corrections"], recent["sent"], recent["took_median_s"]) == (1, 1, 8040)


def test_the_cards_add_up_and_approved_counts_as_to_send(content):
    statuses = [
        "waiting for approval",
        "to send",
        "Approved, To Send",
        "sent",
        "failed",
        "skipped",
        "ignored",
        "too old",
    ]
    content.log("2026-11-03", *(correction(status, f"C{number}") for number, status in enumerate(statuses)))
    figures = content.figures()["corrections"]
    parts = [
        figures[name] for name in ("waiting_for_approval", "to_send", "sent", "failed", "skipped", "ignored", "too_old")
    ]
    assert (figures["corrections"], parts) == (8, [1, 2, 1, 1, 1, 1, 1])


def test_a_groups_system_comes_from_groups_json_else_from_the_daily_reports(content):
    content.groups(LISTED="Alpha")
    content.report("2026-11-03", item("sent", group="SEEN"), system="Beta")
    for group in ("LISTED", "SEEN", "STRAY"):
        content.log("2026-11-03", correction("sent"), group=group, datasets=["A", "B"])
    content.build()
    rows = {row["Group"]: (row["System"], row["Datasets watched"]) for row in content.table("corrections")}
    assert rows == {"LISTED": ("Alpha", "A, B"), "SEEN": ("Beta", "A, B"), "STRAY": ("Unknown system", "A, B")}
    assert [row["Groups"] for row in content.table("corrections-by-item")] == ["LISTED, SEEN, STRAY"]
    assert [row["Groups"] for row in content.table("corrections-by-item.beta")] == ["SEEN"]
    assert content.figures("--system", "alpha")["corrections"]["corrections"] == 1


def test_other_spellings_are_named_until_site_toml_maps_them(content):
    content.log("2026-11-03", {"key": "CURVE|2026-10-01", "state": "PENDING"})
    assert "it has key, state. Set `status` under [corrections.fields]" in content.figures()["unreadable"][0]["reason"]
    content.settings('[corrections.fields]\nstatus = "state"')
    assert "'PENDING' is not one of" in content.figures()["unreadable"][0]["reason"]
    content.settings('[corrections.fields]\nstatus = "state"\n[corrections.statuses]\nPENDING = "waiting"')
    assert "corrections.statuses.PENDING cannot be 'waiting'" in run("check", content.path, expect=2).stderr
    content.settings('[corrections]\nfields.status = "state"\nstatuses.PENDING = "waiting for approval"')
    assert content.figures()["corrections"]["waiting_for_approval"] == 1


def test_a_waiting_correction_leads_to_the_platform(content):
    content.settings('[corrections]\napprove_url = "https://example.com/{group}/{id}?on={ondate}"')
    content.log("2026-11-03", correction("waiting for approval", "A/B C"), correction("sent", "DONE"))
    content.build()
    page = content.page("last-30-days/corrections-list.html")
    assert 'href="https://example.com/G/A%2FB%20C?on=2026-10-01"' in page
    assert "example.com/G/DONE" not in page
