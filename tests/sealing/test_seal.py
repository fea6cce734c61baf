import json
import os
import shutil

import pytest

from generator.sealing import seal as sealing
from tests.commands import SAMPLE, figures, run, tree
from tests.sealing.support import SECRET, flip, record_of, seal, seals_in, store_report, verify, write

TABLE = "system,ondate,item,status,message\nBilling,2020-10-01,RATES,sent,\nBilling,2020-10-02,RATES,failed,Late\n"


@pytest.fixture
def fresh(tmp_path):
    return tmp_path / "new archive"


def test_a_seal_holds_the_site_and_the_inputs_as_stored(content, fresh):
    store_report(content, "2020-11-02")
    store_report(content, "2019-01-07")
    output = seal(content, fresh)
    folder = fresh / "2020-10-r1"
    outside = {"deliveries/INTEGRATION_RISK_2020-11-02.json", "deliveries/INTEGRATION_RISK_2019-01-07.json"}
    assert tree(folder / "data/inputs") == {name: data for name, data in tree(content).items() if name not in outside}
    summary = json.loads((folder / "data/site/2020-10/summary.json").read_text())
    assert (summary["as_of"], summary["deliveries"]["expected"], summary["deliveries"]["sent"]) == ("2020-10-31", 4, 3)
    # An open incident is a day older in the seal, whose last day is over.
    checked = figures(content, "--period", "2020-10", "--as-of", "2020-10-31")
    assert summary | {"incidents": []} == checked | {"incidents": []}
    assert record_of(folder)["format"] == 2
    verify(fresh, "--expect", output.split()[-1])


def test_only_its_owner_can_read_an_archive(content, fresh):
    umask = os.umask(0o022)
    seal(content, fresh)
    assert os.umask(umask) == 0o022
    assert [path for path in (fresh, *fresh.rglob("*")) if path.stat().st_mode & 0o077] == []


def test_the_same_period_gives_the_same_seal_on_any_day_under_any_name(content, tmp_path):
    seal(content, tmp_path / "one")
    store_report(content, "2020-12-01")
    seal(content, tmp_path / "other", "--from", "2020-10-01", "--to", "2020-10-31", as_of="2021-03-01")
    assert tree(tmp_path / "one") == tree(tmp_path / "other")


@pytest.mark.parametrize(
    ("period", "name"),
    [
        (["--period", "last-week"], "2020-W44-r1"),
        (["--period", "last-quarter"], "2020-Q3-r1"),
        (["--from", "2020-10-02", "--to", "2020-10-09"], "2020-10-02-to-2020-10-09-r1"),
    ],
)
def test_a_seal_is_named_after_its_days(content, fresh, period, name):
    seal(content, fresh, *period)
    assert seals_in(fresh) == [name]
    verify(fresh, "--recompute")


def executions(*days):
    """None of them is in October, so its pages say which days the content does cover."""
    records = ({"executionId": day, "status": "Complete", "creationTimestamp": f"{day}T09:00:00Z"} for day in days)
    return "".join(json.dumps({"_metadata": record}) + "\n" for record in records)


LATER = {
    "a log that grows": ("executions/all.jsonl", executions("2020-09-03", "2020-11-20")),
    "a new kind of report": ("corrections/.keep", ""),
    "a later report": ("deliveries/later.csv", "system,ondate,item,status\nRisk,2020-11-20,GAS,failed\n"),
    "a table that grows": ("deliveries/table.csv", TABLE + "Billing,2020-11-20,RATES,failed,Lost\n"),
    "a later note": ("notes/later.md", "---\ndate: 2020-11-20\n---\nAn outage.\n"),
    "a new group": (
        "groups.json",
        '[{"_id": "NEW", "name": "New", "integration": {"system": "Risk", "report": "RISK"}}]',
    ),
    "a new flow": ("flow-events/flows.json", '[{"_id": "a1", "name": "Orders"}]'),
    "a mail setting": ("site.toml", 'title = "Harbourview Energy"\n[email]\nsender = "a@example.com"\n'),
}


@pytest.mark.parametrize("change", LATER)
def test_what_happens_after_the_period_changes_nothing(content, fresh, change):
    write(content / "deliveries/table.csv", TABLE)
    write(content / "flow-events/flows.json", "[]")
    write(content / "executions/all.jsonl", executions("2020-09-03"))
    seal(content, fresh)
    before = tree(fresh)
    write(content / LATER[change][0], LATER[change][1])
    assert "sealed already" in seal(content, fresh, as_of="2020-11-25")
    assert tree(fresh) == before
    assert "are as sealed" in verify(fresh, "--against", content)


def test_a_changed_record_makes_a_revision_that_says_what_differs(original):
    first, second = (original / "archive" / name for name in ("2020-10-r1", "2020-10-r2"))
    changes = (second / "CHANGES.txt").read_text().splitlines()
    assert "deliveries.sent: 3 -> 4" in changes
    assert "changed: deliveries/INTEGRATION_RISK_2020-10-02.json" in changes
    assert record_of(second)["previous"]["name"] == first.name
    assert b'"failed"' in (first / "data/inputs/deliveries/INTEGRATION_RISK_2020-10-02.json").read_bytes()


def test_a_reason_is_recorded_as_one_line_with_no_credential(content, fresh):
    seal(content, fresh)
    assert "reason was not recorded" in seal(content, fresh, "--reason", "No cause")
    store_report(content, "2020-10-02")
    seal(content, fresh, "--reason", "Confirmed <late>\nhttps://etl:hunter2@example.com/")
    line = "Reason given: Confirmed <late> https://"
    for text in ((fresh / "2020-10-r2/CHANGES.txt").read_text(), verify(fresh)):
        assert line in text
        assert "hunter2" not in text
    assert "Confirmed &lt;late&gt;" in (fresh / "index.html").read_text()


def test_this_week_is_sealed_under_the_name_of_the_whole_week(content, fresh):
    seal(content, fresh, "--period", "this-week", "--allow-open")
    assert seals_in(fresh) == ["2020-W45-r1"]


WITHOUT_FIGURES = {
    "a hidden field": lambda content: store_report(content, "2020-10-01", preview="other"),
    "a message in a growing table": lambda content: write(
        content / "deliveries/table.csv", TABLE.replace("Late", "Lost") + "Billing,2020-11-02,RATES,sent,\n"
    ),
    "a note on the period": lambda content: write(content / "notes/a.md", "---\ndate: 2020-10-02\n---\nAn outage.\n"),
}


@pytest.mark.parametrize("change", WITHOUT_FIGURES)
def test_a_change_that_moves_no_figure_is_a_revision_too(content, fresh, change):
    write(content / "deliveries/table.csv", TABLE)
    seal(content, fresh)
    WITHOUT_FIGURES[change](content)
    verify(fresh, "--against", content, expect=1)
    seal(content, fresh)
    changes = record_of(fresh / "2020-10-r2")["changes"]
    assert (changes["figures"], len(changes["files"])) == ([], 1)


def test_a_key_signs_a_period_that_was_sealed_without_one(content, fresh, signing):
    seal(content, fresh)
    assert "Revision 1 was not signed" in seal(content, fresh, "--key", signing[0])
    verify(fresh / "2020-10-r2", "--signers", signing[1])


def test_a_bad_key_seals_nothing(content, fresh):
    assert "Cannot sign" in seal(content, fresh, "--key", content / "site.toml", expect=2)
    assert seals_in(fresh) == []


def test_an_open_period_needs_consent_and_says_so(content, fresh):
    assert "--allow-open" in seal(content, fresh, "--period", "2020-10", as_of="2020-10-31", expect=2)
    assert not fresh.exists()
    seal(content, fresh, "--period", "this-month", "--allow-open", as_of="2020-10-20")
    assert "before the period had ended, as of 2020-10-20" in verify(fresh, "--recompute")
    seal(content, fresh)
    assert [record_of(fresh / name)["ended"] for name in seals_in(fresh)] == [False, True]


def test_an_as_of_day_in_the_future_ends_no_period(content, fresh):
    assert "today is" in seal(content, fresh, as_of="2199-01-01", expect=2)


def test_unreadable_input_needs_consent_and_is_recorded(content, fresh):
    write(content / "deliveries/broken.json", '{"data": ')
    (content / "deliveries/gone.json").symlink_to("nowhere")
    refusal = seal(content, fresh, expect=1)
    assert "deliveries/broken.json" in refusal
    assert not fresh.exists()
    seal(content, fresh, "--allow-unreadable", expect=3)
    assert "unreadable input: deliveries/gone.json" in verify(fresh, "--recompute")
    assert "sealed already" in seal(content, fresh, "--allow-unreadable", expect=3)


def test_a_file_with_two_faults_is_one_unreadable_file(content, fresh):
    rows = [f"Beta,2020-10-0{day},Base,{status}" for day in (5, 6) for status in ("sent", "failed")]
    write(content / "deliveries/beta.csv", "\n".join(["system,ondate,item,status", *rows]))
    assert seal(content, fresh, "--allow-unreadable", expect=3).count("deliveries/beta.csv: line") == 2
    assert verify(fresh).count("unreadable input: deliveries/beta.csv") == 1
    index = (fresh / "index.html").read_text()
    assert "1 unreadable file<" in index
    assert "deliveries/beta.csv" in index


def test_content_that_changes_under_a_seal_is_refused(content, fresh, monkeypatch):
    copy = sealing.make_content
    monkeypatch.setattr(sealing, "make_content", lambda *given: (store_report(content, "2020-10-02"), copy(*given)))
    assert "changed while it was being copied" in seal(content, fresh, expect=1)
    assert seals_in(fresh) == []


@pytest.mark.parametrize("place", ["documents", "content/deliveries/archive", "archive/2020-09-r1", "published"])
def test_a_folder_that_is_no_archive_is_refused(content, archive, tmp_path, place):
    write(tmp_path / "documents/index.html", SECRET)
    run("publish", archive, tmp_path / "published")
    before = tree(tmp_path)
    assert "--archive" in seal(content, tmp_path / place, expect=2)
    assert tree(tmp_path) == before


def test_a_build_cannot_overwrite_a_sealed_site(content, archive):
    assert "inside a seal" in run("build", content, "--out", archive / "2020-10-r1/data/site", expect=2).output


def test_a_lost_seal_is_not_papered_over(original, archive):
    shutil.rmtree(archive / "2020-10-r2")
    assert "has lost 2020-10-r2" in seal(original / "content", archive, expect=1)


def test_the_option_overrides_the_as_of_day_of_site_toml(content, fresh):
    settings = content / "site.toml"
    settings.write_text(f"as_of = 2020-10-31\n{settings.read_text()}")
    seal(content, fresh, "--period", "2020-10", as_of="2020-11-01")
    assert record_of(fresh / "2020-10-r1")["ended"]


def test_a_rotten_seal_does_not_count_as_sealed(original, archive):
    flip(archive / "2020-10-r2/data/site/index.html")
    assert "damaged (changed: data/site/index.html)" in seal(original / "content", archive, expect=1)


def test_a_seal_of_the_sample_holds_all_that_its_figures_depend_on(fresh):
    # In this week, the last download starts on the Sunday and has no event until the Monday.
    seal(SAMPLE, fresh, "--period", "2026-W43", as_of="2026-11-05")
    summary = json.loads((fresh / "2026-W43-r1/data/site/2026-W43/summary.json").read_text())
    assert summary == figures(SAMPLE, "--period", "2026-W43", "--as-of", "2026-10-25")


def test_a_misspelt_folder_and_a_name_that_is_not_utf8_are_sealed(content, fresh):
    store_report(content, "2020-10-05", name=os.fsdecode(b"caf\xe9.json"))
    (content / "delivery").mkdir()
    seal(content, fresh, "--allow-unreadable", expect=3)
    assert "unreadable input: delivery\n" in verify(fresh, "--recompute", "--against", content)


def test_a_theme_is_sealed_and_restyling_makes_no_revision(content, fresh):
    write(content / "site.toml", 'theme = "./look/"\n')
    write(content / "look/styles/custom.css", ":root { --accent: teal; }")
    seal(content, fresh)
    assert "teal" in (fresh / "2020-10-r1/data/site/assets/site.css").read_text()
    assert "no effect" not in verify(fresh, "--against", content)
    write(content / "look/styles/custom.css", ":root { --accent: navy; }")
    assert "sealed already" in seal(content, fresh)


def test_a_theme_outside_the_content_is_refused(content, fresh):
    write(content / "site.toml", 'theme = "../look"\n')
    write(content.parent / "look/styles/custom.css", "")
    assert "theme = '../look'" in seal(content, fresh, expect=2)
    assert not fresh.exists()
