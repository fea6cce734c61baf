"""What users stored with release 0.1.0. If a test fails here, mend the code: files like these are in their hands."""

import json
import re
import shutil

import pytest

from tests.commands import run, tree
from tests.sealing.freeze import unpack
from tests.sealing.freeze_release import RELEASE
from tests.sealing.old_cases import CASES
from tests.sealing.support import record_of, require_program, seals_in, verify, write
from tests.sealing.test_verify import forge

SUMMARY = "data/site/2026-10/summary.json"


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    require_program("ssh-keygen", "openssh-client")
    return unpack(RELEASE, tmp_path_factory.mktemp("release"))


def old_seal(stored, case, tmp_path):
    return shutil.copytree(stored / "cases" / case / "archive/2026-10-r1", tmp_path / "2026-10-r1")


def failures(output):
    """The figures that fail. Those that a change of rule explains are indented further."""
    return set(re.findall(r"^  (\S.*): sealed as", output, re.MULTILINE))


def test_the_same_commands_work_on_the_old_content_site_archive_and_target(stored, signing, tmp_path, monkeypatch):
    for name in ("content", "site", "archive", "www"):
        shutil.copytree(stored / name, tmp_path / name)
    monkeypatch.chdir(tmp_path)
    write(signers := tmp_path / "signers", (stored / "signers").read_text() + signing[1].read_text())
    trust = ["--signers", signers, "--expect", (stored / "digest").read_text()]
    verify("site")
    verify("www", *trust, "--newest")
    assert "are as sealed" in verify("archive", *trust, "--newest", "--recompute", "--against", "content")

    run("build", "content", "--period", "last-7-days")
    assert "Pruned snapshots/2026-11-01" in run("publish", "site", "www", "--keep-days", 2).stderr
    run("seal", "content", "--archive", "archive", "--key", signing[0], "--period", "2026-W44")
    run("publish", "archive", "www")
    assert "Sealed later, and not covered by it: 2026-W44-r1" in verify("archive", *trust, "--recompute")
    assert verify("www", *trust).count(": OK") == 2 + 2 + 1
    assert "snapshots/2026-11-05" in (tmp_path / "www/latest.html").read_text()
    (kept,) = stored.glob("www/snapshots/2026-11-04*")
    for folder in (stored / "archive/2026-10-r1", stored / "www/2026-10-r1", kept):
        assert tree(tmp_path / folder.relative_to(stored)) == tree(folder)


@pytest.mark.parametrize("case", CASES)
def test_an_old_seal_recomputes_and_gives_the_reason_for_each_difference(stored, case):
    output = verify(stored / "cases" / case / "archive", "--recompute")
    assert ("Rule changed: " in output) == ("sealed as" in output)


def test_both_values_are_shown_with_the_reason(stored):
    output = verify(stored / "cases/an_item_that_was_retried/archive", "--recompute")
    assert re.search(r"Rule changed: .*latest row.*\n +deliveries.sent: sealed as 1, recomputed as 2\n", output)
    output = verify(stored / "cases/days_with_no_report/archive", "--recompute")
    assert "targets[min_sent_percent].met: sealed as yes, recomputed as no" in output


@pytest.mark.parametrize("case", CASES)
def test_a_tampered_figure_fails_whatever_rule_has_changed(stored, case, tmp_path):
    folder, tampered = old_seal(stored, case, tmp_path), set()

    def inflate(text):
        summary = json.loads(text)
        reports = {name: summary.get(name, {}) for name in ("deliveries", "corrections", "executions")}
        reports["flow_events.production"] = summary.get("flow_events", {}).get("production", {})
        for report, figures in reports.items():
            figures |= {name: (figure or 0) + 41 for name, figure in figures.items()}
            tampered.update(f"{report}.{name}" for name in figures)
        for target in summary["targets"]:
            target["actual"] = (target["actual"] or 0) + 0.37
            tampered.add(f"targets[{', '.join(filter(None, [target['key'], target['system']]))}].actual")
        return json.dumps(summary)

    forge(folder, SUMMARY, inflate)
    assert failures(verify(folder, "--recompute", expect=1)) >= tampered


FORGERIES = {
    "one failure fewer": ('"failed": 1,', '"failed": 0,', "deliveries.failed"),
    "a figure made null": ('"failed": 1,', '"failed": null,', "deliveries.failed"),
    "a figure taken out": ('"failed": 1,', "", "deliveries.failed"),
    "a target said to be met": ('"met": false', '"met": true', "targets[min_sent_percent].met"),
}


@pytest.mark.parametrize("forgery", FORGERIES)
def test_a_small_forgery_fails_beside_figures_that_are_excused(stored, forgery, tmp_path):
    folder, (old, new, figure) = old_seal(stored, "a_day_in_two_files", tmp_path), FORGERIES[forgery]
    forge(folder, SUMMARY, lambda text: text.replace(old, new, 1))
    assert failures(verify(folder, "--recompute", expect=1)) == {figure}


@pytest.mark.parametrize(("forged", "failing"), [({}, 0), ({"actual": 75.0}, 1)])
def test_a_system_whose_name_is_now_masked_otherwise_keeps_its_target(stored, tmp_path, forged, failing):
    """0.1.0 wrote an e-mail address as [masked], with no tag."""
    folder = old_seal(stored, "an_item_that_was_retried", tmp_path)
    for path in ("site.toml", "deliveries/plain.csv", "deliveries/table.csv"):
        forge(folder, f"data/inputs/{path}", lambda text: text.replace("Shop", '"ops@shop.example"'))

    def as_0_1_0_wrote_it(text):
        summary = json.loads(text)
        summary["targets"][-1] |= {"system": "[masked]"} | forged
        return json.dumps(summary)

    forge(folder, SUMMARY, as_0_1_0_wrote_it)
    output = verify(folder, "--recompute", expect=failing)
    assert re.search(r"\[masked\]#\w+\].actual: sealed as", output)
    assert len(failures(output)) == failing


def test_an_input_that_was_damaged_afterwards_is_not_excused(stored, tmp_path):
    folder = old_seal(stored, "nothing_that_changed", tmp_path)
    forge(folder, "data/inputs/executions/results.jsonl", lambda text: text + '{"_metadata": ')
    assert "complete" in failures(verify(folder, "--recompute", expect=1))


@pytest.mark.parametrize("case", ["other_words_for_a_status", "nothing_that_changed"])
def test_damage_is_not_excused_by_a_doubt_beside_it_nor_by_its_words(stored, case, tmp_path):
    folder = old_seal(stored, case, tmp_path)
    forge(folder, "data/inputs/deliveries/table.csv", lambda text: f"{text}Shop,is a garbled,lost,failed,,\n")
    assert "complete" in failures(verify(folder, "--recompute", expect=1))


def test_sealing_again_revises_an_old_seal_whose_figures_have_changed_once(stored, tmp_path):
    folder = shutil.copytree(stored / "cases/a_day_in_two_files", tmp_path / "case")
    content, archive = folder / "content", folder / "archive"
    assert "are as sealed" in verify(archive, "--against", content)
    for _ in range(2):
        run("seal", content, "--archive", archive)
    assert seals_in(archive) == ["2026-10-r1", "2026-10-r2"]
    assert "whose rules gave other figures" in record_of(archive / "2026-10-r2")["changes"]["remarks"][0]
