"""Judging a value that follows a name such as `token`: is it a secret, a cause, an id or a stand-in?"""

import re

LONGEST_JUDGED = 200

# Words that say what is wrong with a credential, or what kind it is.
_STATES = """
    absent accepted approved bad blank cancelled canceled cannot changed declined denied disabled empty enabled error
    exceeded expected expire expired expires failed failure false forbidden incorrect insufficient invalid locked
    malformed mismatch missing must nil none not null pending queued refused rejected required revoked running should
    skipped succeeded success timed timeout too true unauthorized unauthorised unavailable unbound undefined unexpected
    unknown unset unsupported valid wrong
"""
# Words with which a sentence about a credential goes on.
_OPENERS = """
    a access account an and anonymous argument at auth authentication basic bearer bool can can't certificate check
    connection contains could credentials default did does doesn't either end enter eof expiry field file flag for from
    has header http if in input int is it its kerberos key keypair ldap length login may maximum minimum needs network
    no oauth of off ok on only operation option optional or parameter permission please policy provided request requires
    reset response rotated rotation see server service set sso status str string such that the this to token try unable
    use user value was were when will with yes you your
"""
_STATE_WORDS = frozenset(_STATES.split())
_PROSE_WORDS = _STATE_WORDS | frozenset(_OPENERS.split())

_STAND_IN = re.compile(
    r"""(?x)
      \[masked\] | (?:\[[a-z]{0,6})?… | ‹\w{1,4}›(?!\w)                    # Our own, whole or cut short
    | (?: \*{3,}+ | [xX]{3,}+ | •++ | \.\.\. | \? | %s | %\(\w++\)s | \$\d\d? | \$\{\w++\} | \$[A-Z]++_[A-Z_]++
        | (?i:[\[<(]?(?:redacted|hidden|filtered|masked|omitted)[\]>)]?) | <[a-z_ -]{1,30}> | \{[a-z_]{0,30}\} | \[\]
        | :[a-z_]{0,20}(?:password|token|secret|key)
      ) (?=[,;.)\]}"']{0,4}(?:[\s&,;@]|$))
    | <[\w.]{1,100}+\ object\ at
    | \{\{\ ?[a-z_.]{1,30}[ (]                                           # A template
    | [~.]?/(?:home|opt|usr|var|etc|tmp|app|root|run|srv|mnt|Users|\.ssh)\b  # Where a secret is kept
    | (?:self|os|cls|conn|config|settings|args|kwargs|response|resp)\.[a-z_]{2} # A line of a traceback
    | [a-z]{1,20}\.[a-z_]{0,20}(?:password|token|secret|key)(?![^\s,;)"'\\&%+])  # A column or an attribute
    | (?:[A-Za-z][a-z_]{1,20}\.){1,4}[a-z_]{3,30}\( | [a-z]{3,20}\(\)
    | [a-z]{0,20}_[a-z_]{1,30}\( | (?:password|token|api_key)[,)]
    """
)
_KNOWN_FORM = re.compile(
    r"""(?x)
      [a-z]{2,12}://.* | arn:.* | 0x[0-9A-Fa-f]{1,8}
    | (?:[a-z_]{1,30}__)?\d{4}-\d\d-\d\d(?:T[\d:.+-]++Z?)?
    | (?:AADSTS|SQLSTATE|[A-Z]{1,4})\d{1,12}[A-Z]?                       # The code of an error or an order
    """
)
_WORD = re.compile(
    r"""(?x)
      [A-Z]?[a-z]{1,15} | [A-Z]{1,15} | \d{1,13}(?:ms|[smhd])? | \d\dT\d\d
    | \d{1,6}(?:[KMG]B?|KG|ML|[kMGT]Wh?|MMBtu|[BM]cf|bbl)
    | [a-z]{0,12}(?:[A-Z][a-z]{2,14}+|Of|To|In|Is|No|Id|[A-Z]{2,5}(?=[A-Z][a-z]{3})){1,8}(?:[A-Z]{2,4})?
    | (?i:[a-z]\d\d?|(?:oauth|sha|utf|base|md|[hre]s|tlsv?|http|x|ec|int|cal)\d{1,4})
    """
)
_PUNCTUATION = "\"'`()[]{}<>,;.:!?…"


def is_stand_in(value: str) -> bool:
    """Says whether the value only shows where a secret would be, as `***` and `${PASSWORD}` do."""
    return not value.strip() or bool(_STAND_IN.match(value[:LONGEST_JUDGED]))


def is_prose(word: str) -> bool:
    """Says whether the word starts a remark on a credential, as `expired` and `invalid_grant` do."""
    word = word.rstrip(",;.:)]}…").lstrip("([")
    if re.fullmatch(r"[A-Za-z.]{1,60}(?:Error|Exception)|Traceback|ORA-\d+|AADSTS\d+", word):
        return True
    parts = word.lower().split("_")
    return word.lower() in _PROSE_WORDS or (all(map(str.isalpha, parts)) and not _STATE_WORDS.isdisjoint(parts))


def is_remark(value: str) -> bool:
    """Says whether a whole value is a remark on a credential, as "This field is required." is."""
    words = value[:LONGEST_JUDGED].split()
    if len(words) == 1:
        return is_prose(words[0])
    is_plain = all(re.fullmatch(r"\(?(?:[A-Za-z'_-]+|[\d:-]+)[,.:;)!]{0,2}", word) for word in words)
    return is_plain and any(word.strip(_PUNCTUATION).lower() in _STATE_WORDS for word in words)


def looks_random(value: str) -> bool:
    """Says whether the value looks made to be hard to guess, unlike words, numbers, dates, paths and codes."""
    value = value[:LONGEST_JUDGED].strip(_PUNCTUATION)
    if len(value) < 6 or _KNOWN_FORM.fullmatch(value) or is_stand_in(value):
        return False
    odd = [part for part in re.findall(r"[A-Za-z0-9]+", value) if not _WORD.fullmatch(part)]
    if any(not part.isalpha() or len(part) >= 10 for part in odd):
        return True
    # Symbols that no name holds may split a secret into pieces that each look like a word.
    return bool(re.search(r"[A-Za-z0-9][!#$%^&*+~]+[A-Za-z0-9]", value) and re.search(r"\d", value))
