import email
import email.policy
import re

import pytest

from tests.builders import item, weekdays
from tests.commands import SAMPLE, figures, run
from tests.mail_server import mail_server as mail_server

LISTS = """
[email.lists.all]
recipients = ["ops@example.com"]
[email.lists.beta]
recipients = ["beta@example.com"]
system = "Beta"
"""


def read(path):
    return email.message_from_bytes(path.read_bytes(), policy=email.policy.default)


def bodies(message):
    return [message.get_body([kind]).get_content() for kind in ("html", "plain")]


def written(folder, content, *arguments):
    run("email", content, "--out", folder / "mail.eml", *arguments)
    return read(folder / "mail.eml")


def test_the_digest_stands_alone_with_the_verdict_and_findings_of_last_week(tmp_path):
    message = written(tmp_path, SAMPLE, "--link", "https://example.com/reports/index.html")
    summary = figures(SAMPLE, "--period", "last-week")
    assert message["Subject"] == f"Kestrel Quay Energy, 26 Oct to 1 Nov 2026: {summary['verdict']}"
    assert b"?q??=" not in (tmp_path / "mail.eml").read_bytes()
    html, plain = bodies(message)
    for body in (html, plain):
        assert all(finding["text"] in body for finding in summary["findings"])
        assert "Belgian power peak" in body
        assert "https://example.com/reports/days/2026-10-30.html#" in body
    assert not re.search(r"<script|<svg|<img|<style|<link|data:|url\(", html)
    assert len(re.findall(r"<td[^>]*background", html)) >= 28


def test_the_same_digest_is_the_same_file(tmp_path):
    for name in ("one", "two"):
        run("email", SAMPLE, "--attach", "--out", tmp_path / f"{name}.eml")
    assert (tmp_path / "one.eml").read_bytes() == (tmp_path / "two.eml").read_bytes()


def test_it_stays_under_80_kb_and_says_what_it_left_out(content, tmp_path):
    for number in range(40):
        for day in weekdays("2026-10-26", "2026-11-05"):
            items = [item("failed", f"{at}" + "項" * 300, message="障" * 3000) for at in range(5)]
            content.report(day, *items, system="系" * 200 + str(number), file=f"{number}-{day}.json")
        content.write(f"notes/{number} 2026-11-03.md", "記" * 5000)
    message = written(tmp_path, content.path, "--period", "last-90-days", "--link", "https://example.com/" + "x" * 200)
    assert (tmp_path / "mail.eml").stat().st_size < 80_000
    for body in bodies(message):
        assert re.search(r"leaves out \d+ findings, .*\d+ calendar rows and \d+ calendar days", body)


def test_a_list_for_one_system_sees_only_that_and_never_the_common_link(content, tmp_path):
    content.settings(LISTS)
    content.report("2026-10-28", "failed")
    content.report("2026-10-28", "failed", system="Beta")
    assert (
        "example.com/all" in bodies(written(tmp_path, content.path, "--attach", "--link", "https://example.com/all"))[0]
    )
    message = read(tmp_path / "mail-beta.eml")
    texts = [message["Subject"], *(part.get_content() for part in message.walk() if not part.is_multipart())]
    assert message["To"] == "beta@example.com"
    assert not any(re.search("(?i)alpha|example.com/all", text) for text in texts)

    content.settings(LISTS + 'link = "https://example.com/beta"')
    assert "https://example.com/beta/days/" in bodies(written(tmp_path, content.path, "--list", "beta"))[1]


def test_attachments_stay_within_their_limit_and_the_rest_are_named(content, tmp_path):
    content.report("2026-10-28", *(item("failed", f"Item {at}", message=f"{at:0100}") for at in range(3000)))
    names = [part.get_filename() for part in written(tmp_path, content.path, "--attach").iter_attachments()]
    assert {"report-2026-10-26-to-2026-11-01.html", "deliveries-not-sent.csv"} <= set(names)

    content.settings("[email]\nmax_attachment_mb = 0.3")
    message = written(tmp_path, content.path, "--attach")
    assert sum(len(part.as_bytes()) for part in message.iter_attachments()) < 300_000
    assert re.search(r"Not attached, to stay within 0.3 MB: .*deliveries-not-sent.csv", bodies(message)[1])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--recipient", "ops@example.com\nBcc: x@example.com", "--out", "x.eml"], "is not one e-mail address"),
        (["--recipient", "nobody", "--out", "x.eml"], "is not one e-mail address"),
        (["--link", "javascript:x"], "--link must be"),
        (["--list", "al"], "Did you mean 'all'?"),
        ([], "site.toml sets as_of"),
    ],
)
def test_wrong_usage_sends_and_writes_nothing(content, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    content.settings(LISTS)
    assert message in run("email", content.path, *arguments, expect=2).stderr
    assert not (tmp_path / "x.eml").exists()


def test_a_link_to_a_bookmark_page_is_not_taken_for_a_folder(tmp_path):
    html, _ = bodies(written(tmp_path, SAMPLE, "--link", "https://example.com/latest.html"))
    assert set(re.findall(r'href="([^"]+)"', html)) == {"https://example.com/latest.html"}


def test_each_list_gets_its_digest_over_tls_and_a_refused_recipient_is_named(content, mail_server):
    server = mail_server()
    content.write("site.toml", server.toml + LISTS)
    content.report("2026-10-28", "failed")
    content.report("2026-10-28", "sent", system="Beta")
    run("email", content.path, "--as-of", "2026-11-02")
    assert [(each.recipients, each.encrypted, "Alpha" in bodies(each.message)[1]) for each in server.received] == [
        (["ops@example.com"], True, True),
        (["beta@example.com"], True, False),
    ]
    server.replies["ops@example.com"] = "550 No such mailbox"
    result = run("email", content.path, "--as-of", "2026-11-02", expect=1)
    assert re.search("ops@example.com: .*No such mailbox", result.stderr)
    assert len(server.received) == 3


def test_a_list_whose_system_has_only_an_unreadable_file_holds_up_no_other(content, mail_server):
    server = mail_server()
    content.write("site.toml", server.toml + LISTS + '[email.lists.last]\nrecipients = ["last@example.com"]')
    content.report("2026-10-28", "sent")
    content.write("deliveries/INTEGRATION_BETA_2026-10-28.json", '{"ondate": "2026-10-28", "da')
    result = run("email", content.path, "--as-of", "2026-11-02", expect=1)
    assert [each.recipients for each in server.received] == [["ops@example.com"], ["last@example.com"]]
    for words in ("Sent to 2 of 3", "The list beta got no digest", "INTEGRATION_BETA_2026-10-28.json"):
        assert words in result.output


@pytest.mark.parametrize("takes_utf8", [True, False])
def test_addresses_in_other_alphabets_are_sent_as_far_as_the_server_allows(content, mail_server, takes_utf8):
    server = mail_server(enable_SMTPUTF8=takes_utf8)
    content.write("site.toml", server.toml)
    content.report("2026-10-28", "sent")
    addresses = ["jörg@example.com", '"Bücher, Desk" <a@bücher.example>']
    options = [f"--recipient={address}" for address in (*addresses, "b@straße.example")]
    result = run("email", content.path, "--as-of", "2026-11-02", *options, expect=0 if takes_utf8 else 1)
    plain, *others = server.received
    assert plain.recipients == ["a@xn--bcher-kva.example", "b@xn--strae-oqa.example"]
    assert [each.display_name for each in plain.message["To"].addresses] == ["Bücher, Desk", ""]
    assert [each.recipients for each in others] == ([["jörg@example.com"]] if takes_utf8 else [])
    assert ("jörg@example.com: The server takes only addresses in ASCII" in result.stderr) != takes_utf8


def test_a_file_names_an_address_in_another_alphabet_as_it_is(content, tmp_path):
    run("email", content.path, "--recipient", "jörg@example.com", "--out", tmp_path / "mail.eml")
    assert "To: jörg@example.com\r\n".encode() in (tmp_path / "mail.eml").read_bytes()


def test_the_legend_says_that_an_outlined_day_was_due(content, tmp_path):
    content.healthy("2026-10-19", skip=["2026-10-28"])
    html, _ = bodies(written(tmp_path, content.path))
    assert "no report, outlined if one was due" in html
