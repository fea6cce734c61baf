"""Retries, rate limits, logins, and sources that fail."""

import ssl
import time

import pytest
import trustme

from tests.commands import tree
from tests.pulling.vendors import API_KEY, EMAIL, Celigo, Reply, Server

MONDAY = "deliveries/INTEGRATION_RISK_2026-11-02.json"


@pytest.mark.parametrize(
    "fault", [Reply(500), Reply(503), Reply(408), Reply(429), Reply(200, [1] * 9, breaks_off=True)]
)
def test_a_passing_fault_is_retried(site, platform, fault):
    platform.fail("2026-11-02", fault, times=2)
    site.pull()
    assert MONDAY in site.stored()


def test_retries_are_bounded_and_other_days_go_on(site, platform):
    platform.fail("2026-11-02", Reply(502, b"Bad\ngateway"))
    output = site.pull(expect=3)
    assert "INTEGRATION_RISK:2026-11-02: 127.0.0.1 answered 502 (Bad gateway) (tried 3 times)" in output
    assert "OpenDataDSL: incomplete; 2 new." in output
    assert len(platform.called("2026-11-02")) == 3


def test_a_server_that_hangs_times_out(site, platform):
    site.limits = "retries = 0\ntimeout_seconds = 0.4"
    platform.fail("2026-11-02", platform.stall)
    assert "2026-11-02: 127.0.0.1 did not answer within pull.timeout_seconds" in site.pull(expect=3)


def test_an_outage_ends_the_source_early(site, platform):
    platform.fail("/report/", Reply(503))
    assert "Stopped. 12 requests in a row failed" in site.pull(("2026-01-01", "2026-11-04"), expect=3)
    assert len(platform.calls) < 80


def test_retry_after_holds_back_every_request(site, platform):
    times = []
    platform.add("INTEGRATION_RISK", "2026-10-12", items=[])
    platform.fail("2026-10-01", Reply(429, headers={"Retry-After": "0.4"}), times=1)
    platform.fail("/report/", lambda call: times.append(time.monotonic()) or time.sleep(0.05))
    began = time.monotonic()
    site.pull(("2026-10-01", "2026-10-12"))
    assert len(times) == 12
    assert sum(moment - began < 0.4 for moment in times) <= 3


@pytest.mark.parametrize(
    "headers",
    [{"Retry-After": 7200}, {"Retry-After": "Thu, 05 Nov 2026 14:00:00 GMT", "Date": "Thu, 05 Nov 2026 12:00:00 GMT"}],
)
def test_a_very_long_pause_is_not_sat_out(site, platform, headers):
    platform.fail("", Reply(429, headers=headers))
    assert "asks for a pause of 120 minutes" in site.pull(expect=1)


def test_an_endless_rate_limit_ends(site, platform):
    platform.fail("", Reply(429, headers={"Retry-After": 0}))
    assert "still limits requests (429)" in site.pull(expect=1)
    assert len(platform.calls) == 11


def test_a_refused_login_is_tried_once_and_not_shown(site, platform):
    output = site.pull(expect=1, env={"ODSL_API_KEY": "wrong-key"})
    assert "The login was refused" in output
    assert "Check ODSL_EMAIL and ODSL_API_KEY" in output
    assert "Basic ***" in output
    assert (len(platform.calls), site.stored()) == (1, {})


@pytest.mark.parametrize(("token", "message"), [("wrong", "The login was refused"), (None, "CELIGO_TOKEN is not set")])
def test_one_failing_source_does_not_stop_the_other(site, platform, celigo, token, message):
    assert f"Celigo production: Stopped. {message}" in site.pull(expect=3, env={"CELIGO_TOKEN": token})
    assert MONDAY in site.stored()


def test_a_folder_that_cannot_be_written_does_not_stop_the_other_source(site, platform, celigo):
    (site.content / "flow-events").write_text("in the way")
    assert "Check permissions and free disk space" in site.pull(expect=3)
    assert MONDAY in site.stored()


def test_credentials_reach_no_file_no_output_and_no_other_host(site, platform, celigo):
    with Server() as proxy:
        output = site.pull(env={"HTTP_PROXY": proxy.url, "ALL_PROXY": proxy.url})
    (download,) = celigo.files.calls
    seen = b"".join(tree(site.content).values()) + output.encode() + download.headers.as_bytes()
    assert not [secret for secret in (celigo.token, API_KEY, EMAIL) if secret.encode() in seen]
    assert not proxy.calls


@pytest.mark.parametrize(
    ("status", "header", "form", "message"),
    [(302, "Location", "{}", "a redirect"), (200, "Link", '<{}>; rel="next"', "on another host")],
)
def test_the_api_cannot_send_the_token_elsewhere(site, celigo, status, header, form, message):
    celigo.fail("flows", Reply(status, [], {header: form.format(f"{celigo.files.url}/v1/flows")}))
    assert message in site.pull(expect=1)
    assert not celigo.files.calls


def test_a_download_link_must_be_https(site, celigo):
    celigo.fail("signedURL", Reply(200, {"signedURL": celigo.files.url.replace("http", "ftp")}))
    assert "the download link is not https" in site.pull(expect=3)


def test_https_needs_a_trusted_certificate(site, tmp_path):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    with site.add(Celigo(site.now, tls=tls)) as celigo:
        celigo.add_flow("orders")
        assert "is not trusted" in site.pull(expect=1)
        assert not celigo.calls
        assert "No connection could be set up" in site.pull(expect=1, env={"SSL_CERT_FILE": str(tmp_path / "none")})
        site.pull(env={"SSL_CERT_FILE": str(tmp_path / "authority.pem")})
    assert len(celigo.files.calls) == 1
