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
# The fields Password, NewPassword and RawData of a FIX message, whose separator is printed in several ways.
_FIX_PASSWORD = r"(?:[|\x01]|\^A)(?:554|925|96)=(?P<secret>(?:(?!(?:[|\x01]|\^A)\d{1,5}=)[^\r\n])++)"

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
    matching("mysql|mariadb|7z", _option_of("mysql|mysqldump|mysqladmin|mariadb|7za?", "-p"), _is_password),
    matching(
        "sqlcmd|bcp|isql|osql|zip", _option_of("sqlcmd|bcp|isql|osql|(?<![.])(?:un)?zip", f"-P{_GAP}?"), _is_password
    ),
    matching(
        "sshpass|login|mongo|beeline|hdbsql",
        _option_of(r"sshpass|(?:docker|podman|az|oc|cf)\W{1,4}login|mongo[a-z]{0,7}|beeline|hdbsql", f"-p{_GAP}"),
        _is_password,
    ),
    matching("securestring", _option_of("ConvertTo-SecureString", "(?:-String )?"), _is_password),
    matching("<cookie ", r"<Cookie [\w.-]{1,60}+=(?P<secret>\S++) for ", _is_password),
    matching("smbclient", _option_of("smbclient", r"-U ?[^\s%]{1,64}+%"), _is_password),
    matching("lftp", _option_of("lftp", rf"-u{_GAP}[^\s,]{{1,64}}+,"), _is_password),
    matching("ldap", _option_of("ldap[a-z]{3,6}", f"-w{_GAP}"), _is_password),
    matching("plink|pscp|psftp", _option_of("plink|pscp|psftp", f"-pw{_GAP}"), _is_password),
    matching("/user:", _option_of(r"(?i:net\W{1,4}use)", rf"(?i:/user):[^\s,…]{{1,80}}+{_GAP}(?![/(])"), _is_password),
    matching("/user:", r"""(?i:net use) [^\r\n/]{0,8}?\\\S{1,200}+ (?P<secret>[^\s/]\S*+) (?i:/user):""", _is_password),
    matching("connect to", rf"(?i:connect to \S{{1,80}}+ user \S{{1,80}}+ using ){_ARGUMENT}", _is_password),
    matching("logon ", r"(?i:\.logon) [\w.-]{1,80}+/\w{1,64}+,(?P<secret>[^\s;]++)", _is_password),
    matching("conn", r"\b(?i:conn(?:ect)?) [\w$#]{1,64}+/(?P<secret>\S{1,128})@\w", _is_password),
    matching("schtasks|dtexec", _option_of("(?i:schtasks|dtexec)", f"(?i:/rp|/p|/de(?:crypt)?){_GAP}"), _is_password),
    # After a user, -p is the password in most programs. In the others it is a port or a plain word.
    matching(
        "-u", rf"""(?<![\w-])-[uU]{_GAP}["']?[\w.@\\-]{{1,128}}+{_GAP}["']?-[pP]{_GAP}{_ARGUMENT}""", looks_random
    ),
    matching("hdbuserstore", r"hdbuserstore (?i:set)(?: [^\s…]{1,128}+){3} (?P<secret>\S++)", _is_password),
    matching(
        "sudo|stdin", rf"\becho (?=[^|]{{1,130}}+\|[^|]{{0,80}}?(?:sudo -S|--password-stdin)){_ARGUMENT}", _is_password
    ),
    matching("554=|925=|96=", _FIX_PASSWORD, _is_password),
    matching("redis-cli", _option_of("redis-cli", f"-a{_GAP}"), _is_password),
    matching(
        "identified",
        rf"""(?:IDENTIFIED (?:WITH \w++ )?BY |(?i:user \S{{1,80}}+ identified by ))(?:PASSWORD )?{_ARGUMENT}""",
        _is_password,
    ),
    matching(
        "auth|credential|login|getconnection",
        r"""(?:(?:Auth|Credentials?|\blogin)\(|getConnection\([^,]{1,500}+,)\s?b?["'][^"']{0,128}+["'],\s?b?"""
        r"""(["'])(?P<secret>(?:\\.|(?!\1).)++)""",
        _is_password,
    ),
)
