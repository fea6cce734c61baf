import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generator import masking
from generator.masking import MASK, escapes, mask, mask_each, may_hold_secret
from generator.reports.reasons import reason_of
from generator.wording import excerpt
from tests.builders import event, execution, item
from tests.commands import run, tree
from tests.masking.corpus import FORMS, filled, lines, surviving

CASES = [filled(line, seed) for line in lines("secrets") for seed in range(4)]
HARMLESS = lines("harmless")


@pytest.fixture(autouse=True)
def no_site_patterns():
    masking.use_patterns((), ())
    yield
    masking.use_patterns((), ())


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_no_part_of_a_secret_survives_and_masking_again_changes_nothing(form):
    texts = [form(case.text) for case in CASES]
    masked = mask_each(texts)
    assert [text for case, text in zip(CASES, masked, strict=True) if surviving(case, form, text)] == []
    assert [text for text in masked if mask(text) != text] == []


def test_what_lies_around_a_secret_stays():
    assert [mask(case.text) for case in CASES if not all(part in mask(case.text) for part in case.kept)] == []


@pytest.mark.parametrize("form", FORMS)
def test_harmless_messages_stay_whole(form):
    assert len(HARMLESS) >= len(lines("secrets"))
    changed = [mask(text) for text in map(FORMS[form], HARMLESS) if mask(text) != text]
    assert len(changed) <= (0 if form == "plain" else 0.02 * len(HARMLESS)), changed


def test_an_excerpt_in_a_sentence_loses_nothing_more():
    for case in CASES[::4]:
        for most in range(12, min(len(mask(case.text)) + 5, 140), 5):
            sentence = f"Orders failed: {excerpt(case.text, most)} (3 items, since 2 Nov)."
            assert mask(sentence).endswith(" (3 items, since 2 Nov)."), sentence


def test_every_rule_finds_something_only_where_its_hint_matches_even_among_other_texts():
    texts = [*(case.text for case in CASES[::4]), *HARMLESS]
    used = set()
    for text in texts:
        for rule in masking.RULES:
            if any(rule.find(text)):
                used.add(rule)
                assert may_hold_secret(f"before\0{text}\0after"), text
                assert re.search(rule.hint, text.lower(), re.ASCII), text
    assert used == set(masking.RULES)


def test_ordinary_ids_and_times_have_no_hint():
    texts = ["SO-1042", "1793700000000", "65a1f0c2e4b0a1b2c3d4e5f6", "2026-11-03T02:00:00+00:00", "KQ.GAS.TTF:MA"]
    assert not any(map(may_hold_secret, texts))


PIECES = ["password", "token", "Cookie", "auth", "Bearer ", "a@b.co", "://", "x9Y8z7W6", "%22", "&quot;", MASK, "value"]


@settings(max_examples=400)
@given(st.lists(st.sampled_from([*PIECES, *"=:;,&@ \n\"'\\<>/[]{}()+-é\ud800"]), max_size=14).map("".join))
def test_any_text_is_masked_once_and_for_all(text):
    assert mask(mask(text)) == mask(text)
    assert all(layer.place(len(layer.text)) == len(text) for layer in escapes.layers(text))


def test_addresses_stay_apart_and_their_messages_fall_together():
    one, other = "No contact ann@example.com", "No contact bob@example.com"
    assert mask(one) != mask(other)
    assert reason_of(one) == reason_of(other) == f"No contact {MASK}"
    assert mask("password=ann@example.com") == f"password={MASK}"


def test_a_secret_that_runs_over_several_lines_of_a_log_is_masked_in_each(content):
    case = filled("§M\nname: DB_PASSWORD\n value: §L\ndone", 0)
    logs = [{"level": ("Info", "Error")[n % 2], "message": line} for n, line in enumerate(case.text.splitlines())]
    content.executions(execution("run-1", tasks=[{"taskId": "t", "logics": [{"name": "load", "logs": logs}]}]))
    content.build()
    page = content.page("executions/2026-11-03.html")
    assert [line for line in "\n".join(case.secrets).splitlines() if line in page] == []
    assert "Info  done" in page


def test_a_sites_own_patterns_reach_every_output_and_worker(content):
    content.settings("[masking]\nsecrets = ['ticket (?P<secret>T\\d+)']\nidentifiers = ['CUST-\\d+', '\\d{7}']")
    text = "ticket T4711 for CUST-99"
    for day in ("02", "03", "04"):
        content.report(f"2026-11-{day}", item("failed", message=text))
        rows = [event(f"2026-11-{day}T12:00:00Z", type="error", traceKey=f"CUST-9{n}", message=text) for n in (8, 9)]
        content.events(f"{day}.csv", rows)
    printed = content.build("--jobs", 3).output + run("check", content.path, "--format", "json", expect=None).output
    run("email", content.path, "--period", "last-7-days", "--attach", "--out", content.site / "mail.eml")
    outputs = {name: data for name, data in tree(content.site).items() if "plotly" not in name}
    outputs["printed"] = printed.encode()
    assert [name for name, data in outputs.items() if b"T4711" in data or b"CUST-9" in data] == []
    assert b"ticket [masked] for [masked]#" in outputs["events/production/2026-11-03.csv"]
    assert mask("CUST-98") != mask("CUST-99")
    assert all(mask(mask(f"CUST-{number}")) == mask(f"CUST-{number}") for number in range(200))


@pytest.mark.parametrize(("pattern", "cause"), [("(", "not a regular expression"), ("x*", "matches empty text")])
def test_a_wrong_pattern_is_refused(content, pattern, cause):
    content.settings(f"[masking]\nsecrets = ['{pattern}']")
    assert cause in content.build(expect=2).output
