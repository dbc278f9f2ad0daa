"""Secrets that are known by their own form, or by the command or file that they stand in.

A pattern either bounds its repeats or begins only at the start of a word, so time stays linear.
Where a cue is common, the pattern starts with a literal, which `re` finds quickly.
"""

import re
from typing import NamedTuple

from radar_hooks.core import lazy_re

# A value in quotes, in escaped quotes, or bare. Every pattern's last named group is the secret.
VALUE = (
    r"""(?:"(?P<s1>[^"\n]{4,200})"|'(?P<s2>[^'\n]{4,200})'"""
    r"""|\\{1,7}["'](?P<s3>[^"'\n]{4,200}?)\\{1,7}["']"""
    r"""|[„“»](?P<s4>[^„“”»«\n]{4,200})[“”«]"""
    # It ends before an escaped quote, or the next setting of a connection string or query.
    r"""|`?(?P<s>(?:(?!\\{1,7}["']|;[A-Z][A-Za-z _]{2,30}=|&[a-z_]{3,30}=)[^\s"'`]){4,400}))"""
)
_ARGUMENTS = r"(?:[^\n|;&]|(?<=\\)\n){0,200}?"
_MADE_UP = "Ab1Cd2Ef3Gh4" * 4


class Format(NamedTuple):
    kind: str
    # The pattern runs only on a text that holds one of these, in any letter case.
    cues: tuple[str, ...]
    pattern: re.Pattern[str]
    example: str
    # A plain word or a variable may stand there too, so the value itself must look secret.
    may_be_harmless: bool
    # It finds the secrets within a match that can hold several.
    parts: re.Pattern[str] | None = None


def _format(
    kind: str, cues: tuple[str, ...], pattern: str, example: str, may_be_harmless: bool = False
) -> Format:
    return Format(kind, cues, lazy_re.compile(pattern), example, may_be_harmless)


def _prefixed(kind: str, prefixes: str, rest: str) -> Format:
    """A token that its issuer starts with one of these."""
    starts = prefixes.split()
    at_word_start = [rf"{start}(?<!\w{start})" for start in map(re.escape, starts)]
    pattern = rf"(?:{'|'.join(at_word_start)}){rest}"
    return _format(kind, tuple(map(str.lower, starts)), pattern, starts[0] + _MADE_UP)


def _argument(programs: str, before: str, example: str) -> Format:
    """A password that follows `before` among the arguments of one of these programs."""
    names = programs.split()
    pattern = rf"(?:{'|'.join(names)}){_ARGUMENTS}\s{before}{VALUE}"
    return _format("password", tuple(names), pattern, example, may_be_harmless=True)


def _password(cues: tuple[str, ...], pattern: str, example: str) -> Format:
    return _format("password", cues, pattern, example, may_be_harmless=True)


_TOKENS = [
    _format(
        "private key",
        ("private key",),
        r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,9}-----"
        r"(?:(?:\s|>|\\n)*(?:[A-Za-z0-9+/=]{16,}|[\w-]+: \S+))+"
        r"(?:[\s>A-Za-z0-9+/=\\]{0,90}-----END [A-Z ]{0,50}-----)?",
        f"-----BEGIN PRIVATE KEY-----\n{_MADE_UP}",
    ),
    _format("AWS key", ("akia", "asia"), r"\b(?:AKIA|ASIA)[0-9A-Z]{16}\b", "AKIA" + "A1B2" * 4),
    _prefixed("GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", "[A-Za-z0-9]{20,}"),
    _prefixed("access token", "github_pat_ glpat- glrt- gldt- pypi-AgE dckr_pat_", r"[\w-]{16,}"),
    _prefixed(
        "access token",
        "hf_ npm_ radar_ dop_v1_ shpat_ gsk_ xai- pplx- lin_api_ ntn_ sbp_ whsec_",
        "[A-Za-z0-9]{30,}",
    ),
    _prefixed(
        "API key",
        "sk- hvs. ya29. GOCSPX- glsa_ ATATT tskey-",
        r"(?=[\w-]{0,60}[0-9A-Z])[\w-]{20,}",
    ),
    _prefixed("API key", "sk_live_ sk_test_ rk_live_ rk_test_", "[A-Za-z0-9]{16,}"),
    _prefixed("API key", "AIza", r"[\w-]{30,}"),
    _format(
        "API key", ("sg.",), r"\bSG\.[\w-]{20,24}\.[\w-]{30,}", f"SG.{_MADE_UP[:22]}.{_MADE_UP}"
    ),
    _format(
        "Slack token",
        ("xox", "xapp-"),
        r"\b(?:xox[a-z]|xapp(?=-\d))-[A-Za-z0-9-]{10,}",
        f"xoxb-{_MADE_UP}",
    ),
    _format(
        "JSON web token",
        ("eyj",),
        r"(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}",
        "eyJhbGciOiJub25l.eyJzdWIiOiIx.Ab1Cd2Ef3Gh4",
    ),
    _format(
        "age key",
        ("age-secret-key-",),
        r"\bAGE-SECRET-KEY-1[0-9A-Z]{20,}",
        "AGE-SECRET-KEY-1" + _MADE_UP.upper(),
    ),
    _format(
        "Telegram token", (":aa",), r"(?<=\d{6}:)AA[\w-]{30,}", f"/bot12345678:AA{_MADE_UP}/getMe"
    ),
]

_IN_REQUESTS = [
    _format(
        "webhook",
        ("hooks.slack.com", "/api/webhooks/", "/incomingwebhook/"),
        r"(?:hooks\.slack\.com/(?:services|workflows|triggers)"
        r"|/api/webhooks/\d{15,25}|/IncomingWebhook)/(?P<s>[\w/-]{20,})",
        f"https://hooks.slack.com/services/{_MADE_UP}",
    ),
    _format(
        "bearer token",
        ("bearer ", "authorization"),
        r"""(?i)(?:\bbearer +|authorization\\{0,7}["']?\]? ?[:=,] ?\\{0,7}["']?"""
        r"(?:(?:basic|token|api-?key|key|bot|ssws|oauth|ntlm|negotiate) +"
        r"|(?=[\w.-]{20})(?=\S{0,40}\d)))"
        r"(?P<s>[\w.~+/=-]{12,}(?::[\w+/=-]{12,})?)",
        "Authorization: Basic YWRhOkFiMUNkMkVm",
        may_be_harmless=True,
    ),
    _format(
        "password in a URL",
        ("://",),
        r"://[^\s/:?#]{0,64}:(?P<s>(?![$<{*]|\d{1,5}[?#])[^\s/]{3,128})@",
        "postgres://ada:Ab1Cd2@db/shop",
    ),
    _format(
        "token in a URL",
        ("://",),
        r"://(?P<s>(?=[A-Za-z]{0,60}\d)[A-Za-z0-9]{32,128})(?::|:x-oauth-basic)?@",
        f"https://{_MADE_UP}@example.org/shop.git",
    ),
    _format(
        "token in a URL",
        ("key=", "sig=", "signature=", "auth=", "appid="),
        r"(?i)[?&;](?:key|sig|(?:x-amz-|x-goog-)?signature|auth|appid)="
        r"(?P<s>(?=[a-z%+/]{0,40}\d)[\w%+/=-]{24,})",
        f"https://example.org/file?sv=1&sig={_MADE_UP}",
        may_be_harmless=True,
    ),
    _format(
        "cookie",
        ("cookie", "curl "),
        rf"""(?i:cookie\\{{0,7}}["']?(?::| =)|--cookie\b|curl{_ARGUMENTS}\s-b )[^\n]+""",
        f"Cookie: theme=dark; shop={_MADE_UP}",
        may_be_harmless=True,
    )._replace(parts=lazy_re.compile(r"=(?P<s>(?=[A-Za-z%._-]{0,40}\d)[\w%+/.|:-]{16,}={0,2})")),
    _format(
        "cookie",
        ("sessid=", "sessionid=", "session_id=", "session=", ".sid="),
        r"(?i)(?:sess(?:ion_?)?id|_session|\.sid)=(?![0-9a-f]{8}-)"
        r"(?P<s>(?=[a-z%]{0,40}\d)[\w%+/.-]{20,}={0,2})",
        f"PHPSESSID={_MADE_UP}",
        may_be_harmless=True,
    ),
]

_IN_COMMANDS = [
    _argument(
        "curl",
        r"""(?:-[a-zA-Z]{0,4}[uU] ?|--(?:proxy-)?user[ =])[^\s:]{1,64}:""",
        "curl -u ada:Ab1Cd2 example.org",
    ),
    _argument("mysql mariadb", "-p", "mysql -u root -pAb1Cd2 shop"),
    _password(("sshpass",), rf"sshpass -p ?{VALUE}", "sshpass -p Ab1Cd2 ssh nas"),
    _password(
        (" login ",),
        rf"\b(?:docker|podman|registry|az|oc|cf) login{_ARGUMENTS}\s-p {VALUE}",
        "docker login -u ada -p Ab1Cd2",
    ),
    _argument("mongosh mongodump mongorestore", "-p ", "mongosh -u ada -p Ab1Cd2"),
    _argument("sqlcmd mosquitto_ ipmitool", "-P ", "sqlcmd -U sa -P Ab1Cd2"),
    _argument("redis-cli", "-a ", "redis-cli -a Ab1Cd2 ping"),
    _argument("ldapsearch ldapadd ldapmodify ldapwhoami", "-w ", "ldapsearch -w Ab1Cd2"),
    _argument("smbclient rpcclient", r"(?:-U ?|--user=)[^\s%]{1,64}%", "smbclient -U ada%Ab1Cd2"),
    _argument("zip", "-P ", "unzip -P Ab1Cd2 a.zip"),
    _password(("/user:",), rf"/user:\S{{1,64}} (?!/){VALUE}", "net use Z: /user:ada Ab1Cd2"),
    _format(
        "API key",
        ("curl",),
        rf"""curl{_ARGUMENTS}\s(?:-u|--user) ["']?(?P<s>[A-Za-z0-9]{{24,128}}):(?![^\s"'])""",
        f"curl -u {_MADE_UP}: example.org",
    ),
    _argument("openssl", "pass:", "openssl enc -pass pass:Ab1Cd2"),
    _password(
        ("htpasswd",),
        # With -n it takes no file.
        rf"htpasswd -(?=[a-zA-Z]{{0,4}}b)(?:[bB]{{0,2}}n[bB]{{0,2}}|[bBcm]{{1,3}} \S{{1,200}})"
        rf" \S{{1,64}} {VALUE}",
        "htpasswd -b users ada Ab1Cd2",
    ),
    _password(
        ("sudo -s", "--password-stdin", "chpasswd"),
        rf"""echo (?:-n )?(?:["']?\w{{1,32}}:)?{VALUE}["']? ?\| ?"""
        rf"(?:sudo -S|(?:sudo )?chpasswd|{_ARGUMENTS}--password-stdin)",
        "echo Ab1Cd2 | sudo -S reboot",
    ),
    _password(
        ("securestring",),
        rf"(?i)ConvertTo-SecureString (?:-String )?{VALUE} -AsPlainText",
        "ConvertTo-SecureString 'Ab1Cd2' -AsPlainText",
    ),
    _password(
        ("identified ", "password '"),
        rf"(?:(?i:identified (?:with \w{{1,40}} )?by|(?:with|login|encrypted) password)"
        rf"|PASSWORD) (?=['\"]){VALUE}",
        "CREATE USER ada IDENTIFIED BY 'Ab1Cd2'",
    ),
]

_IN_FILES = [
    _format(
        "API key",
        ("_key",),
        r"_KEY(?<!PUBLIC_KEY)(?<!PUB_KEY)(?<!PUBLISHABLE_KEY)"
        r"(?<!SITE_KEY)(?<!CACHE_KEY)(?<!IDEMPOTENCY_KEY)"
        r"""["']? ?[:=] ?["']?(?P<s>(?=[A-Za-z]{0,40}\d)(?=\w{0,40}[a-z])[A-Za-z0-9]{24,})""",
        f"MAPS_KEY={_MADE_UP}",
        may_be_harmless=True,
    ),
    _password(
        ("auth(", "auth=", "auth ="),
        rf"""(?:\bauth ?= ?|BasicAuth)\(["'][^"'\n]{{1,64}}["'], ?(?=["']){VALUE}""",
        "get(url, auth=('ada', 'Ab1Cd2'))",
    ),
    _password(
        ("login",),
        r"(?:machine(?<!\wmachine)\s{1,20}\S{1,200}|default(?<!\wdefault))"
        rf"\s{{1,20}}login\s{{1,20}}\S{{1,100}}\s{{1,20}}password\s{{1,20}}{VALUE}",
        "machine example.org login ada password Ab1Cd2",
    ),
    _password(
        (":5432:", ":5433:", ":6432:", ":*:"),
        r":(?:543[23]|6432|\*):[\w*-]{1,64}:[\w.@-]{1,64}:(?P<s>[^\s`\"']{4,200})",
        "db:5432:shop:ada:Ab1Cd2",
    ),
    _password(
        ("@tcp(", "@unix("),
        r":(?P<s>[^\s:]{4,128})@(?:tcp|unix)\(",
        "ada:Ab1Cd2@tcp(db:3306)/shop",
    ),
    _password(
        ("jdbc:oracle:", "sqlplus "),
        r"(?:jdbc:oracle:\w{1,8}:|sqlplus )\w{1,64}/(?P<s>[^\s@]{4,128})@",
        "jdbc:oracle:thin:ada/Ab1Cd2@db:1521/shop",
    ),
    _password(
        ("requirepass ", "masterauth "),
        rf"(?:requirepass|masterauth) (?=\S{{0,40}}\d){VALUE}",
        "requirepass Ab1Cd2",
    ),
    _password(
        ('"auth', "_auth", "-key-data"),
        r"""(?:"auth\\?"|\b_auth|-key-data) ?[:=] ?\\?"?"""
        r"""(?P<s>[A-Za-z0-9+/]{12,}={0,2})(?![\w.(-])""",
        '{"auth": "YWRhOkFiMUNkMkVm"}',
    ),
    _password(
        ("zugang", "anmeldedaten", "login", "credentials"),
        r"(?i)(?:zugang|zugangsdaten|anmeldedaten|login|credentials)\**(?::| sind| lauten| are)\** "
        r"`?[\w.@-]{1,64}`? / `?(?P<s>(?=\S{0,40}\d)[^\s`]{4,200})",
        "Zugangsdaten: ada / Ab1Cd2",
    ),
    _format(
        "PIN",
        ("pin",),
        r"PIN(?<!\wPIN)(?:-Code)?\**(?::| ist| lautet| is):?\** `?(?P<s>\d{4,8})\b(?![.,-]\d)",
        "Die PIN lautet 4711",
    ),
]

FORMATS = _TOKENS + _IN_REQUESTS + _IN_COMMANDS + _IN_FILES
