"""Checks that masking takes time in proportion to the length of hostile text: python -m benchmarks.masking."""

import sys
import time

from generator.masking import mask

UNITS = [
    *("token:", "token: a ", "password=", 'password="', "password='a' ", "pwd={", ";pwd=a b", "password=a&", "token=["),
    *('"token":["a",', '"name":"token",', 'value:"', "<password>", "<password><![CDATA[", "Cookie: a=", "Cookie: a=\""),
    *("Authorization: A ", "bearer .", "bearer-", "basic ", "://a:", "a://a:@", "a@", "a@a.", "a'", "a.", "-u a:"),
    *("mysql ", "mysql -p", "sqlplus a/", "a:@tcp", "Auth('a','", "IDENTIFIED BY '", "eyJaaaaaaa-", "sk-", "/hooks/"),
    *("-----BEGIN PRIVATE KEY", "4111 ", "\\", "%25", "&amp;", "+", "[masked]", "token AaaAaaAaa", "key ", "a"),
]  # fmt: skip
SHORT, LONG = 20_000, 160_000
MOST_GROWTH = 3
"""In the time for each character. A quadratic rule would give 8."""


def seconds_a_character(unit, length):
    text = f"{unit * (length // len(unit))} password @"
    start = time.process_time()
    mask.__wrapped__(text)
    return (time.process_time() - start) / length


def main():
    worst = 0
    for unit in UNITS:
        short, long = (seconds_a_character(unit, length) for length in (SHORT, LONG))
        worst = max(worst, long / short)
        print(f"{unit!r:28} {long * 1e6:6.1f} s a MB, growth {long / short:.1f}", flush=True)
    sys.exit(worst > MOST_GROWTH)


if __name__ == "__main__":
    main()
