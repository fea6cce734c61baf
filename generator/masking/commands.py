"""Passwords that are known by their place: in the login of an address, on a command line, or in SQL."""

import re

from generator.masking.rules import matching
from generator.masking.values import is_prose, is_stand_in, looks_random

# Arguments are parted by a space, or by quotes and a comma where a program prints their list.
_GAP = r"""(?:["'],\ ?|\ ++)"""
_ARGUMENT = r"""["']?(?P<secret>(?<=")[^"]++|(?<=')[^']++|(?![-"'])(?:(?!["'][,\])]*+(?:\s|$))\S)++)"""


def _is_password(value: str) -> bool:
    return not (is_stand_in(value) or is_prose(value))


def _is_login(login: str) -> bool:
    """Says whether `user:password` has a password, or whether a name alone is really a token."""
    user, colon, password = login.partition(":")
    if colon and password:
        return not is_stand_in(password) and not re.fullmatch(r"\d+:\d+", login)
    return len(user) >= 12 and looks_random(user)


def _option_of(programs: str, option: str) -> str:
    return rf"\b(?:{programs})\b[^\r\n|]{{0,200}}?[ \"']{option}{_ARGUMENT}"


# A password may hold any character, so it runs to the last @ before the address's query or its end.
_ADDRESS_LOGIN = r"""(?x)
    (?: (?<![a-z])https?://(?![\w.-]++:\d{1,5}[/?\#]) | (?<!http)(?<!https):// )
    (?![\w.-]++:\d{1,5}(?:/[\w.-]*+)?[?;]\w++=)
    (?P<secret> [^\s:/?\#"<>\[]{0,256}+ : (?:(?!://|["'][,}\])])[^\s@])*+ (?:@(?:(?!://|[?&;]\w{1,40}=|["'][,}\])])\S)*)?
              | [^\s:/?\#"<>@]++ )
    @(?=[\w\[/%])"""

RULES = (
    matching("@", _ADDRESS_LOGIN, _is_login),
    matching("@tcp", r"(?<![\w.-])[\w.-]{1,64}+:(?P<secret>\S{1,128})@tcp\(", _is_password),
    matching(
        "oracle|sqlplus|sqlldr|pdp|rman|userid",
        r"(?i)(?:oracle:(?:thin|oci8?):|\b(?:sqlplus|sqlldr|expdp|impdp|rman)\b[^\r\n/]{0,40}?[ \"']|userid=)"
        r"""[\w$#]{1,64}+/(?P<secret>"[^"]{1,128}+"|\S{1,128}(?=@)|[^\s"']++)""",
        _is_password,
    ),
    matching(
        "-u|-auth",
        rf"""(?<![\w-])(?:-[uU]{_GAP}?|--(?:user|proxy-user|auth)(?:=|{_GAP}))(?=["']?[\w.@\\-]{{1,128}}+:(?!//)){_ARGUMENT}""",
        _is_login,
    ),
    matching("mysql|mariadb", _option_of("mysql|mysqldump|mysqladmin|mariadb", "-p"), _is_password),
    matching("sqlcmd|bcp|isql|osql", _option_of("sqlcmd|bcp|isql|osql", f"-P{_GAP}?"), _is_password),
    matching(
        "sshpass|login|mongo|beeline",
        _option_of(r"sshpass|(?:docker|podman|az|oc|cf)\W{1,4}login|mongo[a-z]{0,7}|beeline", f"-p{_GAP}"),
        _is_password,
    ),
    matching("securestring", _option_of("ConvertTo-SecureString", "(?:-String )?"), _is_password),
    matching("<cookie ", r"<Cookie [\w.-]{1,60}+=(?P<secret>\S++) for ", _is_password),
    matching("smbclient", _option_of("smbclient", r"-U ?[^\s%]{1,64}+%"), _is_password),
    matching("redis-cli", _option_of("redis-cli", f"-a{_GAP}"), _is_password),
    matching(
        "identified",
        rf"""(?:IDENTIFIED (?:WITH \w++ )?BY |(?i:user \S{{1,80}}+ identified by ))(?:PASSWORD )?{_ARGUMENT}""",
        _is_password,
    ),
    matching(
        "auth|credential",
        r"""(?:Auth|Credentials?)\(\s?b?["'][^"']{0,128}+["'],\s?b?(["'])(?P<secret>(?:\\.|(?!\1).)++)""",
        _is_password,
    ),
)
