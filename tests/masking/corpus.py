"""The messages beside this file, with secrets made at run time so that no scanner takes the repository for a leak."""

import base64
import html
import json
import random
import re
import string
import uuid
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, quote_plus

FORMS = {
    "plain": lambda text: text,
    "JSON": lambda text: json.dumps({"message": text, "id": "a1b2c3d4"}),
    "JSON twice": lambda text: json.dumps({"body": json.dumps({"message": text})}),
    "JSON for HTML": lambda text: json.dumps(text).replace("<", r"\u003c").replace("&", r"\u0026").replace("/", r"\/"),
    "repr": lambda text: repr(RuntimeError(text)),
    "HTML": html.escape,
    "HTML twice": lambda text: html.escape(html.escape(text)),
    "JSON in HTML": lambda text: html.escape(json.dumps({"message": text})),
    "percent": lambda text: quote(text, safe=""),
    "form": quote_plus,
    "percent twice": lambda text: quote(quote(text, safe=""), safe=""),
}


class Case(NamedTuple):
    text: str
    secrets: list[str]
    kept: list[str]


def _mixed(rng, length):
    drawn = rng.choices(string.ascii_letters + string.digits, k=length - 3)
    drawn += [rng.choice(kind) for kind in (string.ascii_lowercase, string.ascii_uppercase, string.digits)]
    return "".join(rng.sample(drawn, length))


def _letters(rng, length):
    return "".join(rng.choices("bcdfgjkqvwxz", k=length))


def _card(rng):
    digits = rng.choice(["4", "51", "55", "6011"])
    digits += "".join(rng.choices(string.digits, k=15 - len(digits)))
    total = sum(int(digit) if at % 2 else sum(divmod(2 * int(digit), 10)) for at, digit in enumerate(digits))
    return rng.choice(["", " ", "-"]).join(re.findall("....", digits + str(-total % 10)))


def _private_key(rng):
    return "-----BEGIN {0}-----\n{1}\n{2}\n-----END {0}-----".format("PRIVATE KEY", _mixed(rng, 64), _mixed(rng, 30))


MAKERS = {
    "A": lambda rng: _mixed(rng, 24),
    "B": lambda rng: base64.b64encode(rng.randbytes(32)).decode(),
    "C": _card,
    "D": lambda rng: str(rng.randrange(10**7, 10**8)),
    "E": lambda rng: f"{_letters(rng, 5)}.{_letters(rng, 6)}@{_letters(rng, 7)}.org",
    "G": lambda rng: rng.choice(["ghp" + "_", "sk" + "_live_", "xox" + "b-", "AI" + "za", "sk-"]) + _mixed(rng, 36),
    "H": lambda rng: rng.randbytes(16).hex(),
    "J": lambda rng: "ey" + "J" + ".".join(_mixed(rng, 20) for _ in range(3)),
    "K": lambda rng: _mixed(rng, rng.choice([12, 20, 40])),
    "L": lambda rng: _letters(rng, 9),
    "M": _private_key,
    "P": lambda rng: "".join(_mixed(rng, 5) + rng.choice("!#$%&*+/=?@^~,:()") for _ in range(2)) + _mixed(rng, 5),
    "U": lambda rng: str(uuid.UUID(bytes=rng.randbytes(16))),
    "W": lambda rng: " ".join(_letters(rng, 6) for _ in range(3)),
}
"""By the letter that follows a section sign: P is a password with symbols, L one of letters, and W one of words."""


def lines(name):
    text = (Path(__file__).parent / f"{name}.txt").read_text(encoding="utf-8")
    return [line.replace("¶", "\n") for line in text.splitlines() if not line.startswith("# ")]


def filled(line, seed):
    rng, secrets = random.Random(f"{seed}{line}"), []

    def make(mark):
        secrets.append(MAKERS[mark[1]](rng))
        return secrets[-1]

    template, _, kept = line.partition(" ==> ")
    return Case(re.sub("§(.)", make, template), secrets, kept.split(" | ") if kept else [])


def surviving(case, form, masked):
    """Returns each run of four letters or digits of a secret that is left, and is not there by chance."""
    around = case.text
    for secret in case.secrets:
        around = around.replace(secret, " ")
    around, masked = form(around), re.sub(r"\[masked\](#\w{10})?", " ", masked)
    runs = (run for secret in case.secrets for run in re.findall(r"(?=([A-Za-z0-9]{4}))", secret))
    return [run for run in runs if run in masked and run not in around]
