"""Secrets that are known by their name: in JSON, XML, addresses, connection strings, headers, options and prose.

A name is not yet a secret. The firmer the structure that ties a value to it, and the plainer the name, the less the
value needs to look like one.
"""

import re
import string
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from generator.masking import extents
from generator.masking.rules import Rule, Span
from generator.masking.values import LONGEST_JUDGED, is_prose, is_remark, is_stand_in, looks_random


class NameKind(Enum):
    PASSWORD = auto()
    """People choose it, so it may be a plain word."""
    KEY = auto()
    """Its name is an everyday word too, so in prose its value must look random."""
    DOUBTFUL = auto()
    """Its name often means something else, so its value must always look random."""


_KEY_KINDS = (
    "api|access|private|secret|account|subscription|licen[sc]e|auth|signing|consumer|client|app|application|master"
    "|encryption|fernet|shared|session|service|functions|storage|admin|hmac|webhook|developer|ssh|security"
)
_NAME = re.compile(
    rf"""(?xi)
    (?: (?P<PASSWORD> pass[-_]?(?:word|wd|phrase|code|wort) | pwd | auth[._]user[._]info
            | kennwort | wachtwoord | mot[-_ ]de[-_ ]passe | contrase[nñ]a
            | (?:db|pg|sql|smtp|s?ftp|mail|user|admin|root|proxy|redis|ssh|auth|key|store)[-_.]?(?:pass|pw) )
      | (?P<KEY> (?:{_KEY_KINDS})[-_. ]?key(?:[-_]?id)? | secret | credentials? | signature
            | (?<!publickey)(?<!cancellation)token | (?<![\w.-])(?:pass|pw|sig|creds) )
      | (?P<DOUBTFUL> authori[sz]ation | authentication | cookies? | sess(?:ion)?[-_]?id | (?<![a-z])auth
            | (?<=_)pass(?==) | (?<=[?&])(?:key|code|session|sid|appid)(?==) | token[-_]?id | (?<=client_)assertion
            | (?<!primary|foreign)(?<!trace)(?<!partition)(?-i:_KEY)(?==) )
    )
    (?: s | \d\d? | [-_]?(?:value|string|text|hash|b64|base64|confirmation|data) )?
    (?![a-z0-9])
    """
)
# API_KEY_STAGING is a key, and API_KEY_FILE is not.
_QUALIFIER = re.compile(
    r"(?i)(?![_.](?:id|name|file|path|type|ur[il]|arn|ref|version|expir|user|endpoint|method|hint))"
    r"(?:_[a-z0-9]{1,20}+|\.[a-z0-9.-]{1,80}+(?==))"
)
_IN_NAMES = string.ascii_letters + string.digits + "_.-"

_ELEMENT = re.compile(
    r"""(?xsi) (?: (?P<tag>(?:\s(?!object\ at)[^<>]{0,200}+)?(?<!/)>) | ["'][^<>]{0,80}+(?<!/)>(?:\s*+<value>)?
                 | </(?:name|key)>\s*+<(?:value|string)> ) \s{0,40}+
    (?: <!\[CDATA\[ (?P<data>(?:(?!\]\]>).)*+)
      | (?P<text> [^<]++(?:<(?!/)[^<>]{0,64}+){0,8}(?=</) | (?<=>)[^<\s]++$ ) )"""
)
_LINK = re.compile(
    r"""(?xi)
      (?P<pair> ["'](?!\s?:)[^<>{}]{0,60}?value["']?\s{0,8}[:=]\s{0,8}(?=b?["']) | \s{1,40}value:\ ++ | "\r?\n\r?\n )
    | (?:\*\*)? (?P<closed>["'`]?[\])]?)
      (?: (?P<equals> (?<=\))=\( | =(?![=>~]) | [ \t]{1,40}+:?=(?![=>])[ \t]{0,8}+ | \.{5,80}+(?=\S) )
        | \ ?(?:=>|->)\ ?
        | [ \t]{0,8}+(?P<colon>:)(?!:|//)(?:(?:\ [|>]-?|\*\*)(?=\s))?(?P<gap>\s{0,40}+) )
    | (?P<listed>["'],\s{0,8}+(?=b?["']))
    | (?P<spaced>\ {1,8}+(?:(?:is|was|provided|supplied|given|used|set\ to|for\ (?:user\ )?\S{1,40}+\ is):?\ )?)
    """
)
_COLLECTION = re.compile(r"""[\[({]\s{0,40}+(?=b?["'])""")
_NEXT_MEMBER = re.compile(r""".\s{0,40}+([,:])\s{0,40}+(?=b?["'])""")
_OUTER_QUOTE = re.compile(r"""["'](?:\s|$|[,)}\]]++(?:["'\s]|$))""")
_SCHEME = re.compile(r"(?i)(?:bearer|basic|token|api-?key|key|negotiate|ntlm|ssws|splunk|bot|jwt|sharedkey) ++")
_FIELD = r"""[\w.-]{1,60}+=(?:"[^"\r\n]*+"|[^\s,;"'])*+"""
_HEADER_FIELDS = re.compile(rf"(?:[\w-]{{1,30}}+ )?{_FIELD}(?:[,;] ?{_FIELD})*+")
_OTHER_SCHEME = re.compile(r"[A-Z][A-Za-z_-]{1,30}+\d{0,3} ")
# A value is judged up to its first escape. The next layer, in which that is undone, judges the rest.
_FIRST_WORD = re.compile(r"""(?:(?!\\+["'nrt]|&\#?\w{2,6};|[&;,]\w+=|,\\*["']|</|["'](?:\W|$))\S)*+""")
_VALUE_THEN_NAME = re.compile(
    r"""(?i)value["']?\s?[:=]\s?(["'])(?P<secret>(?:\\.|(?!\1).){1,4096}+)\1,?\s{0,40}+"""
    r"""["']?(?:name|key)["']?\s?[:=]\s?["'](?P<name>[\w.-]{1,60}+)"""
)
_SETTER = re.compile(r"""\b(?:[Ss]et\w*|[Aa]dd\w*|put|option|config|getenv|environ\.get)\(["']$""")
_LOOK_BACK = 80
_MOST_MEMBERS = 32
_LONGEST_MEMBER = 1000


@dataclass(frozen=True)
class Name:
    """A name in a text that may be followed by a secret."""

    text: str
    """All of it, such as `X-Api-Key`, in lower case."""
    kind: NameKind
    before: str
    """The text just before it."""
    end: int

    @property
    def is_option(self) -> bool:
        return self.text.startswith("-")

    @property
    def is_in_sentence(self) -> bool:
        return bool(re.search(r"(?:^|[\s\"'>;])[A-Za-z]+ $", self.before))

    @property
    def starts_line(self) -> bool:
        return bool(re.search(r"\n[ \t]*$", self.before))

    @property
    def takes_any_word(self) -> bool:
        """Says whether even a plain word after a colon is its value, as after `client_secret` in YAML."""
        is_compound = bool(re.fullmatch(r"[\w-]+(?:secret|token|key)", self.text))
        if self.text in ("pass", "pw"):
            return self.starts_line
        return self.kind is NameKind.PASSWORD or (self.kind is NameKind.KEY and is_compound and not self.is_in_sentence)

    def accepts(self, value: str) -> bool:
        """Says whether a value that a structure ties to this name is a secret."""
        value = value[:LONGEST_JUDGED]
        if is_stand_in(value) or is_remark(value):
            return False
        if self.kind is NameKind.DOUBTFUL:
            return _holds_random(value) or (self.is_header and bool(_HEADER_FIELDS.match(value)))
        if self.text.endswith("tokens") and re.fullmatch(r"\d+\W*", value):
            return False
        # A count or a ticker is too short to be a key.
        return self.kind is NameKind.PASSWORD or not re.fullmatch(r"(?:\d{1,5}|[A-Z]{2,4})\W*", value)

    @property
    def is_header(self) -> bool:
        return self.text.endswith(("authorization", "cookie"))


def _holds_random(value: str) -> bool:
    if scheme := _SCHEME.match(value):
        return not (is_stand_in(rest := value[scheme.end() :]) or is_prose(rest.split()[0]))
    return any(map(looks_random, value.split()[:2]))


def _names(text: str) -> Iterator[Name]:
    for found in _NAME.finditer(text):
        assert found.lastgroup
        kind, end = NameKind[found.lastgroup], found.end()
        if kind is not NameKind.DOUBTFUL and (qualifier := _QUALIFIER.match(text, end)):
            kind, end = NameKind.DOUBTFUL, qualifier.end()
        before = text[max(found.start() - _LOOK_BACK, 0) : found.start()]
        prefix = len(before) - len(before.rstrip(_IN_NAMES))
        yield Name(text[found.start() - prefix : end].lower(), kind, before[: len(before) - prefix], end)


def _find_named(text: str) -> Iterator[Span]:
    hidden_until = 0
    for name in _names(text):
        # To read on from every name inside a long secret would take quadratic time.
        if name.end > hidden_until - LONGEST_JUDGED:
            for span in _values_of(name, text):
                hidden_until = max(hidden_until, span.end)
                yield span


def _values_of(name: Name, text: str) -> Iterator[Span]:
    if "<" in name.before and (element := _ELEMENT.match(text, name.end)):
        inside = "text" if element["data"] is None else "data"
        if (not element["tag"] or re.search(r"<(?:\w+:)?$", name.before)) and name.accepts(element[inside]):
            yield Span(*element.span(inside))
    if not (link := _LINK.match(text, name.end)):
        return
    if not (link["spaced"] or link["listed"]) and (collection := _COLLECTION.match(text, link.end())):
        yield from _members(name, text, collection.end(), is_mapping=collection[0].startswith("{"))
    elif head := extents.quoted(text, link.end(), most=LONGEST_JUDGED):
        if _is_quoted_secret(name, link, text[head.start : head.end]):
            yield extents.quoted(text, link.end()) or head
    elif span := _bare_value(name, text, link):
        yield span


def _members(name: Name, text: str, start: int, *, is_mapping: bool) -> Iterator[Span]:
    """Yields the secrets among the strings of a list, tuple or mapping."""
    previous = ""
    for _ in range(_MOST_MEMBERS):
        if not (span := extents.quoted(text, start, most=_LONGEST_MEMBER)):
            return
        value, following = text[span.start : span.end], _NEXT_MEMBER.match(text, span.end)
        if is_mapping:
            is_key = following and following[1] == ":"
            is_secret = not is_key and name.accepts(value) and (previous == "value" or looks_random(value))
        elif name.text.endswith("auth"):  # A user and a password, as requests takes them.
            is_secret = name.accepts(value) or bool(previous and not is_stand_in(value))
        else:
            is_secret = name.accepts(value)
        if is_secret:
            yield extents.quoted(text, start) or span
        if not following:
            return
        start, previous = following.end(), value


def _is_quoted_secret(name: Name, link: re.Match[str], value: str) -> bool:
    if not (link["closed"] or link["pair"]) and _OUTER_QUOTE.match(link.string, link.end()):
        return False  # The string that the name lies in ends here, as in "Password: ".
    if not name.accepts(value):
        return False
    if name.is_option:
        return not value.startswith("--")
    if link["listed"]:  # A setting or a header with its value, or just the names of two columns.
        return bool(_SETTER.search(name.before)) or _holds_random(value)
    if link["spaced"] and name.text == "secret" and re.fullmatch(r"[a-z]+[-/][a-z0-9/-]+", value):
        return False  # The name under which a secret is kept.
    if link["spaced"] or (link["colon"] and not link["closed"] and name.is_in_sentence):
        return name.kind is NameKind.PASSWORD or _holds_random(value)
    return True


def _bare_value(name: Name, text: str, link: re.Match[str]) -> Span | None:
    start = link.end()
    if name.is_header and not link["spaced"] and (span := _header_value(text, start)):
        return span
    ahead = text[start : start + LONGEST_JUDGED]
    first = _FIRST_WORD.match(ahead)
    word = first[0] if first else ""
    if is_stand_in(ahead) or not name.accepts(word) or re.fullmatch(r"[\[{(]+\W*|\W|&\w+=.*", word):
        return None
    if link["equals"] or link["pair"] or (link["spaced"] and name.is_option and not word.startswith("-")):
        return _to_line_end(name, text, start, word) or extents.unquoted(text, start, name.before)
    word = re.split(r"%2[027C]|%0[AD]", word)[0]
    if link["spaced"]:
        is_secret = name.kind is not NameKind.DOUBTFUL and looks_random(word)
    elif link["colon"] and not link["gap"] and not link["closed"] and ("." in name.text or name.before.endswith(":")):
        # Most likely it is part of an id, such as CRYPTO.TOKEN:M01.
        is_secret = looks_random(word) and len(word) >= 12 and "arn:" not in name.before
    elif "\n" not in link[0] and (name.takes_any_word or link["closed"]) and not _reads_on(name, link, ahead):
        is_secret = name.accepts(word)
    else:
        is_secret = looks_random(word)
    return (_to_line_end(name, text, start, word) or extents.unquoted(text, start)) if is_secret else None


def _reads_on(name: Name, link: re.Match[str], ahead: str) -> bool:
    """Says whether a sentence or a title goes on after the colon, as in "Wrong password: 2 attempts left"."""
    if re.search(r"(?i)\b(?:with|using|and) $", name.before):
        return False
    if re.search(r"(?:Reset|Change|Rotate|Update|Sync|Forgot) $", name.before):
        return True
    return bool((name.is_in_sentence or link["closed"]) and re.match(r"(?:[A-Z]?[a-z]+|\d{1,3}) [a-z\"']", ahead))


def _to_line_end(name: Name, text: str, start: int, word: str) -> Span | None:
    """Finds a value with spaces, on a line of its own as in YAML and INI files."""
    is_own_line = name.starts_line or (not name.before and word.isalpha())
    return extents.rest_of_line(text, start) if is_own_line and text[start - 1] == " " and name.takes_any_word else None


def _header_value(text: str, start: int) -> Span | None:
    """Finds the credential in `Bearer x`, or all the fields in `Digest a="x", b="y"` and `a=x; b=y`."""
    ahead = text[start : start + LONGEST_JUDGED]
    fields = _HEADER_FIELDS.match(ahead)
    is_sentence = fields and fields[0].islower() and is_prose(ahead.split()[0])
    if fields and not is_sentence and not is_stand_in(ahead.partition("=")[2]):
        return Span(*(_HEADER_FIELDS.match(text, start) or fields).span())
    if scheme := _SCHEME.match(ahead) or _OTHER_SCHEME.match(ahead):
        first = _FIRST_WORD.match(ahead, scheme.end())
        if first and _holds_random(scheme[0] + first[0]):
            return extents.unquoted(text, start + scheme.end())
    return None


def _find_value_then_name(text: str) -> Iterator[Span]:
    for found in _VALUE_THEN_NAME.finditer(text):
        if any(name.end == len(found["name"]) and name.accepts(found["secret"]) for name in _names(found["name"])):
            yield Span(*found.span("secret"))


_HINT = "pass|pw|kennwort|wachtw|contrase|secret|token|cred|sig|key|auth|cookie|sess|assertion|code=|sid=|appid="
RULES = (Rule(_HINT, _find_named), Rule("value.?.?[:=]", _find_value_then_name))
