import pytest

from generator.reports.reasons import LONGEST, reason_of


@pytest.mark.parametrize(
    ("form", "one", "other"),
    [
        ("HTTP {} from host", 401, 500),
        ("HTTP/1.1 {}", 401, 500),
        ("HTTP Error {}: see the log", 401, 500),
        ("Request failed with status code {}", 404, 503),
        ('{{"statusCode":{},"message":"no"}}', 400, 409),
        ('{{"code": {}}}', 400, 409),
        ("The server returned {} for the order", 403, 502),
        ("{} Server Error for url", 500, 504),
        ("Command exited with code {}.", 1, 137),
        ("returned non-zero exit status {}.", 1, 2),
        ("[Errno {}] failed", 2, 13),
        ("ERROR {} (HY000)", 1045, 1205),
        ("ORA-{}: failed", "00942", "01017"),
        ("SQLSTATE[{}]", "42P01", "23505"),
        ("550 {} rejected", "5.7.30", "5.1.1"),
    ],
)
def test_a_code_that_names_a_cause_is_kept(form, one, other):
    first, second = reason_of(form.format(one)), reason_of(form.format(other))
    assert str(one) in first
    assert str(other) in second


@pytest.mark.parametrize(
    "form",
    [
        "Order {} not found",
        "Order SO-{} was refused",
        "The query returned {} rows",
        "Unknown postal code {}",
        "Error {} of 900",
        "HTTP 500 after {} ms",
        "No response {}.25 seconds after the call",
    ],
)
def test_any_other_number_is_blanked(form):
    assert reason_of(form.format(404)) == reason_of(form.format(503))


@pytest.mark.parametrize("middle", ["in a frame " * 500, "0123456789abcdef0123456789abcdef " * 100])
def test_a_long_message_keeps_both_ends_and_shows_the_cut(middle):
    reason = reason_of(f"Traceback {middle} KeyError: price")
    assert (reason[:9], "…" in reason, reason[-15:]) == ("Traceback", True, "KeyError: price")
    assert len(reason) <= LONGEST
