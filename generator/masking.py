"""Hiding credentials and e-mail addresses in text from the input."""

import re
from functools import lru_cache

MASK = "[masked]"

_SECRET_NAME = (
    r"(?:pass(?:word|wd|phrase|code)|(?<![a-z])pass|pwd|secret|token|credentials?|signature|(?<![a-z])(?:sig|auth)"
    r"|(?:api|access|private|secret|account|subscription|license|auth|signing)[-_ ]?key(?:[-_]?id)?|session[-_]?id)"
)
_ASSIGNED = r"""\\{0,3}["']?[ \t]{0,8}(?:=>|[:=]|%3D)\s{0,8}"""
_QUOTED = r"""\\{1,3}"[^"]*+"?|"(?:[^"\\]|\\.)*+"?|'[^']*+'?"""

# Each pattern hides what follows its group `keep`, and starts only at a word's edge, so that none is quadratic.
_SECRETS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?P<keep>)-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----(?s:.*?)(?:-----END [A-Z ]{0,30}KEY-----|\Z)",
        r"(?P<keep>://)[^/\s\"<>]{1,512}(?=@)",
        rf"(?P<keep>(?:authorization|cookie){_ASSIGNED})(?:{_QUOTED}|[^\r\n\"']++)",
        r"(?P<keep>\bbearer\s{1,8})(?=[\w.~+/=-]{0,40}?(?-i:[0-9_.A-Z-])|\w{16})[\w.~+/=-]{6,}+",
        r"(?P<keep>\bbasic\s{1,8})(?=[a-z0-9+/]{1,40}?(?-i:[0-9A-Z=]))[a-z0-9+/]{10,}+={0,2}",
        rf"(?P<keep>{_SECRET_NAME}{_ASSIGNED})(?!\[masked\])(?:{_QUOTED}|[^\s&\"'<>]++)",
        rf"(?P<keep>(?:password|secret|token|api[-_ ]?key) (?:is |was )?)(?=[\"'])(?:{_QUOTED})",
        r"(?P<keep>(?:--(?:password|secret|token|api-key) |(?:password|api[-_ ]?key) (?:is )?(?=[a-z]{0,40}\d)))\S++",
        rf"(?P<keep><(?:\w{{1,20}}:)?\w{{0,20}}{_SECRET_NAME}(?: [^<>]{{0,200}})?>)[^<]++(?=</)",
        r"(?P<keep>[?&]key=)[^\s&\"'<>]++",
        r"(?P<keep>)(?<![\w-])eyJ[\w-]{6,}+\.[\w-]++\.[\w-]*+",
        r"(?P<keep>)\b(?-i:(?:AKIA|ASIA)[0-9A-Z]{16}|AIza[\w-]{30,}+|(?:gh[pousr]_|github_pat_|glpat-)[\w-]{16,}+"
        r"|[sr]k_(?:live|test)_\w{8,}+|xox[abprs]-[\w-]{8,}+)",
        r"(?P<keep>)(?<![\w.%+'-])[\w.%+'-]{1,128}(?:@|%40)(?:[\w-]{1,63}\.){1,8}[a-z]{2,24}\b",
    )
]

HINTS = (
    "@|%40|pass|pwd|secret|token|credential|sig|auth|key|session|cookie|bearer|basic"
    "|eyj|akia|asia|aiza|gh[pousr]_|github_pat_|glpat-|k_live_|k_test_|xox"
)
HINT = f"(?i){HINTS}"
"""For Arrow to run over a column: text without a match holds no secret."""
_has_hint = re.compile(HINTS).search


@lru_cache(maxsize=1 << 15)
def mask(text: str) -> str:
    if _has_hint(text.lower()):
        for pattern in _SECRETS:
            text = pattern.sub(rf"\g<keep>{MASK}", text)
    return text
