"""What is known by its shape alone: keys of well-known services, webhooks, card numbers and e-mail addresses."""

import re
from collections.abc import Iterator

from generator.masking.rules import Rule, Span, matching
from generator.masking.values import looks_random

_PREFIXED = (
    r"(?:AKIA|ASIA)[0-9A-Z]{16}\b|AIza[\w-]{30,}+|ya29\.[\w.-]{20,}+|GOCSPX-[\w-]{20,}+"
    r"|(?:gh[pousr]_|github_pat_|glpat-|shp(?:at|ss|ca)_|dbt[cu]_|hvs\.|pypi-AgE)[\w-]{16,}+"
    r"|(?:npm_|hf_|dapi)[A-Za-z0-9]{30,}+|(?:[sr]k_(?:live|test)|whsec)_\w{8,}+|sk-[\w-]{20,}+"
    r"|(?:xox[abeprs]|xapp)-[\w-]{8,}+|SG\.[\w-]{16,}+\.[\w-]{16,}+"
)
_PREFIX_HINT = (
    r"akia|asia[0-9a-z]{16}|aiza|ya29|gocspx|gh[pousr]_|github_pat_|glpat-|shp(?:at|ss|ca)_|dbt[cu]_|hvs\.|pypi-age"
    r"|npm_|hf_|dapi|k_live_|k_test_|whsec_|sk-[\w-]{20}|xox|xapp-|sg\."
)
_WEBHOOK = (
    r"(?i)(?:hooks\.slack\.com/(?:services|workflows|triggers)|discord(?:app)?\.com/api/(?:v\d+/)?webhooks"
    r"|office(?:365)?\.com/webhook(?:b2)?|hooks\.zapier\.com/hooks/catch)/(?P<secret>[\w@/-]++)"
)
_EMAIL_ADDRESS = (
    r"(?<![\w.+-])(?<!://)(?!git@|(?<=\]#)[0-9a-f]{10}@)\w[\w.+'-]{0,127}+"
    r"@(?:[\w-]{1,63}+\.){1,8}(?!(?:png|jpe?g|js|json|csv|sql)\b)[^\W\d_]{2,24}+(?![^\W_])"
)
# The starts and lengths that card networks issue, so that times and most order numbers cannot match.
_CARD = re.compile(
    r"""(?x) (?<![^\W_])(?<!\w[-_])(?<!\d[.,])
    (?: (?:4\d{3}|5[1-5]\d\d|2[2-7]\d\d|35\d\d|6[0245]\d\d) (?P<gap>[ -]?) \d{4}(?P=gap)\d{4}(?P=gap)\d{4}
      | 3[47]\d\d [ -]? \d{6} [ -]? \d{5}
      | 3[068]\d\d [ -]? \d{6} [ -]? \d{4} )
    (?!\w|[.-]\d)""",
    re.ASCII,
)
_CALLED_AN_ID = re.compile(
    r"(?:(?i:order|invoice|tracking|shipment|job|run|trace|batch|record|transaction)(?:\W?(?i:no|number))?|(?i:\b|_)(?i:id)|Id)\W{0,4}$"
)


def _find_cards(text: str) -> Iterator[Span]:
    for found in _CARD.finditer(text):
        before = text[max(found.start() - 24, 0) : found.start()]
        if _passes_luhn(re.sub(r"\D", "", found[0])) and ("card" in before.lower() or not _CALLED_AN_ID.search(before)):
            yield Span(*found.span())


def _passes_luhn(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number)]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0


RULES = (
    matching("private key", r"(?s)-----BEGIN [A-Z ]{0,30}PRIVATE KEY.*?(?:-----END [A-Z ]{0,40}+-----|\Z)"),
    matching("eyj", r"(?<![\w-])eyJ[\w-]{6,}+(?:\.[\w-]*+){2,4}(?<!\.)"),
    matching(_PREFIX_HINT, rf"(?<![^\W_])(?:{_PREFIXED})", lambda key: looks_random(key) or key.isupper()),
    matching("bearer", r"(?i)\bbearer\s{1,8}+(?P<secret>[\w.~+/=|:!-]*[\w=])", looks_random),
    matching("basic", r"(?i)\bbasic\s{1,8}+(?P<secret>[a-z0-9+/]{10,}+={0,2})", looks_random),
    matching("hook", _WEBHOOK),
    matching("hooks/", r"/(?:web)?hooks/(?P<secret>[\w-]{20,}+(?:/[\w-]++)*+)", looks_random),
    matching("/bot[0-9]", r"/bot(?P<secret>\d{6,12}:[\w-]{30,}+)"),
    matching(r"pin\W|otp\W|cv[vc]", r"""(?i)\b(?:pin|otp|cv[vc]2?)["']?\ ?[:=]\ ?["']?(?P<secret>\d{3,8})\b"""),
    Rule(r"[2-6][0-9]{3}[ -]?[0-9]{4}[ -]?[0-9]{2}[ -]?[0-9]{2}[ -]?[0-9]{2}", _find_cards),
    matching("@", _EMAIL_ADDRESS, is_tagged=True),
)
