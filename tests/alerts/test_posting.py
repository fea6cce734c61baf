"""Destinations, their services and the state file. Every server is on loopback."""

import json
import logging
import re
import threading

import filelock
import pytest
from apprise.plugins.slack import NotifySlack

from generator.alerts.message import inert
from tests.alerts.test_changes import FAILED, GOOD, NOTHING_DUE
from tests.builders import correction, execution, item
from tests.commands import run, tree

OTHER = '[notify.other]\nurl_env = "OTHER_URL"\n'
HOSTILE = "<!channel> @here <at>Ann</at> <@U1> [x](https://evil.example/a) www.evil.example example.org *b* #ops"


def test_a_failed_post_is_sent_again_and_stops_no_other(nights):
    nights.settings(OTHER)
    nights.run(1)
    nights.report(1, *FAILED)
    nights.server.statuses["/ops"] = 500
    assert "[notify.ops] The service answered with status 500" in nights.run(2, expect=1).output
    assert "New: Alpha" in nights.text("other")
    nights.server.statuses.clear()
    assert nights.verbs(2) == ["New"]
    assert nights.text("other") == ""


def test_a_finding_that_ended_while_posts_failed_is_still_told(nights):
    nights.settings(expected=NOTHING_DUE)
    nights.content.groups(G="Alpha")
    nights.content.log("2026-11-01", correction("failed"))
    nights.server.statuses["/ops"] = 503
    nights.run(2, expect=1)
    nights.server.statuses.clear()
    nights.content.log("2026-11-02", correction("sent"))
    assert nights.verbs(3) == ["Came and went"]
    assert nights.verbs(3) == []


def test_a_redirect_is_no_delivery(nights):
    nights.report(1, *FAILED)
    nights.server.statuses["/ops"] = 302
    assert "status 302" in nights.run(2, expect=1).output


def test_a_wrong_destination_stops_no_other(nights):
    nights.settings('[notify.a]\nurl_env = "UNSET_URL"\n[notify.b]\nurl_env = "OTHER_URL"\nsystem = "Alpah"\n')
    nights.report(1, *FAILED)
    output = nights.run(2, expect=2).output
    assert "UNSET_URL is not set" in output
    assert "Did you mean 'Alpha'?" in output
    assert "New: Alpha" in nights.text()


def test_a_dry_run_posts_nothing_and_changes_nothing(nights, monkeypatch):
    nights.report(1, *FAILED)
    monkeypatch.delenv("OPS_URL")
    before = tree(nights.state.parent)
    assert "New: Alpha" in nights.run(2, "--dry-run").output
    run("notify", nights.content.path, "--state", nights.state.parent / "new/state.json", "--dry-run")
    assert (nights.server.posts, tree(nights.state.parent)) == ([], before)


def test_a_systems_destination_holds_nothing_of_any_other(nights):
    nights.settings(OTHER)
    nights.report(1, *FAILED, system="Beta")
    nights.report(1, *GOOD)
    nights.run(2)
    assert "Beta" in nights.text("other")

    nights.settings(f'{OTHER}system = "alpha"\n')
    nights.report(2, *GOOD, system="Beta")
    nights.report(2, *FAILED)
    nights.content.write("deliveries/beta-secret.json", "{")
    nights.content.executions(execution("a", "System Error", "2026-11-01T10:00:00Z"))
    nights.run(3, "--link", "https://common.example.com/", expect=3)
    text = nights.text("other")
    assert "Open: Alpha was short" in text
    assert "may be another system's" in text
    assert not re.search("(?i)beta|t-1|example.com", text)


def test_an_owners_destination_hears_of_their_subjects(nights):
    nights.settings(f'{OTHER}owner = "ann"\n[systems.Beta]\nowner = "Ben"\n')
    nights.report(1, *GOOD, system="Beta")
    nights.run(1)
    nights.report(1, *FAILED)
    nights.report(1, *FAILED, system="Beta")
    assert nights.verbs(2) == ["New", "New"]
    assert "Alpha" in nights.text("other")
    assert "Beta" not in nights.text("other")
    nights.settings(f'{OTHER}owner = "Anne"\n')
    assert "owns nothing, so it will hear little. Did you mean 'Ann'?" in nights.run(2).output


def hostile_post(nights, monkeypatch, server, address):
    monkeypatch.setenv("OPS_URL", address)
    nights.report(1, item("failed", "P", message=HOSTILE))
    nights.run(2)
    ((path, payload),) = server.posts
    return path, payload


def assert_inert(text):
    assert "Ann" in text
    assert not re.search(r"<[!@]|&lt;|</?at>|@here|#ops|\[x\]|//evil|\.example/|www\.|example\.org|\*b\*", text)


def test_slack_gets_its_own_links_and_no_mention(nights, monkeypatch):
    monkeypatch.setattr(NotifySlack, "webhook_url", f"{nights.server.url}/services")
    path, payload = hostile_post(nights, monkeypatch, nights.server, "https://hooks.slack.com/services/T1/B2/secret3")
    assert path == "/services/T1/B2/secret3"
    text = payload["attachments"][0]["text"]
    assert text.startswith("*New:* Alpha was short")
    assert re.findall(r"<https://reports\.example\.com/[^|>]+\|([^>]+)>", text) == ["Details", "Full report"]
    assert text.count("<") == 2
    assert_inert(text)
    assert "github" not in json.dumps(payload)


def test_teams_gets_a_card_with_no_mention(nights, webhooks, monkeypatch):
    server = webhooks(is_secure=True)
    _, payload = hostile_post(nights, monkeypatch, server, f"{server.url.replace('https', 'workflows')}/flow1/secret")
    card = payload["attachments"][0]["content"]
    title, body = (block["text"] for block in card["body"])
    assert title == "Tallybook: 1 new"
    assert re.findall(r"\[([^]]+)\]\(https://reports\.example\.com/", body) == ["Details", "Full report"]
    assert "entities" not in card["msteams"]
    assert_inert(body)


def test_a_pasted_https_address_is_used_exactly(nights, webhooks, monkeypatch):
    server = webhooks(is_secure=True)
    address = f" {server.url.replace('//', '//me:p%40ss@')}/hooks/a%2Fb/?key=K+1&format=x&to=y\n"
    path, payload = hostile_post(nights, monkeypatch, server, address)
    assert (path, server.authorization) == ("/hooks/a%2Fb/?key=K+1&format=x&to=y", "Basic bWU6cEBzcw==")
    assert payload["text"] == f"{payload['title']}\n{payload['message']}"
    assert_inert(payload["text"])


@pytest.mark.parametrize(
    "text", ["99.5% of A_B at 06:00, 3 Nov.", "Zürich · EOD (v2): a/b__c.json", "R&D: EUR.close, load.prices_daily"]
)
def test_ordinary_text_is_left_as_it_is(text):
    assert inert(text) == text


@pytest.mark.parametrize(
    "text", ["a.com", "a.ZIP", "_a.shop_", "a.com_b", "a.com中", "a.рф", "a.xn--p1ai", "wiki.internal/b", "www.b1"]
)
def test_no_dot_of_a_host_is_left(text):
    assert "." not in inert(text)


@pytest.mark.parametrize(
    "address", ["{url}/SECRET", "json://{host}/SECRET", "SECRET", "nonsense://SECRET", "http://[SECRET"]
)
def test_the_address_is_never_printed_logged_or_stored(nights, monkeypatch, caplog, address):
    caplog.set_level(logging.DEBUG)
    nights.server.statuses["/SECRET"] = 404
    monkeypatch.setenv("OPS_URL", address.format(url=nights.server.url, host=nights.server.url[7:]))
    nights.report(1, *FAILED)
    result = nights.run(2, expect=None)
    assert result.exit_code in (1, 2)
    assert "OPS_URL" in result.output
    assert not re.search(r"SECRET|127\.0\.0\.1", result.output + caplog.text + nights.state.read_text())


def test_an_address_in_site_toml_is_refused_and_not_repeated(nights):
    nights.settings(f'[notify.other]\nurl_env = "{nights.server.url}/SECRET"\n')
    output = nights.run(2, expect=2).output
    assert "url_env names the variable" in output
    assert "SECRET" not in output


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:40], "is damaged"),
        (lambda text: '{"mine": 1}', "no state file of Tallybook"),
        (lambda text: text.replace('"as_of"', '"when"'), "is damaged"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "Upgrade Tallybook"),
    ],
)
def test_a_state_that_cannot_be_used_is_refused_and_kept(nights, change, message):
    nights.state.write_text(text := change(nights.state.read_text()))
    nights.report(1, *FAILED)
    assert message in nights.run(2, expect=2).output
    assert (nights.server.posts, nights.state.read_text()) == ([], text)


def test_a_state_among_the_inputs_and_a_step_back_in_time_are_refused(nights):
    assert "which is later" in nights.run("2026-10-30", expect=2).output
    nights.state = nights.content.path / "state.json"
    assert "Keep --state outside" in nights.run(2, expect=2).output


def test_a_second_run_waits_for_the_first(nights):
    nights.report(1, *FAILED)
    results = []
    second = threading.Thread(target=lambda: results.append(nights.run(2, "--jobs", 1)))
    with filelock.FileLock(nights.state.with_name(".state.json.lock")):
        second.start()
        second.join(1)
        assert second.is_alive()
        assert nights.server.posts == []
    second.join()
    assert "Waiting for another run" in results[0].output
    assert "New: Alpha" in nights.text()


def test_a_service_that_is_down_is_told_by_the_next_run(nights, webhooks, monkeypatch):
    stopped = webhooks()
    stopped.shutdown()
    stopped.server_close()
    nights.report(1, item("failed", "P", message="Odd \u202e text \U0001f4a5\x1b[2J"))
    with monkeypatch.context() as patch:
        patch.setenv("OPS_URL", stopped.url)
        assert "could not be reached" in nights.run(2, expect=1).output
    (line,) = nights.lines(2)
    assert line.isprintable()
    assert "\U0001f4a5" in line
