"""Find and mask what looks like a key, token or password."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from radar_hooks.core import lazy_re
from radar_hooks.core.secrets import values
from radar_hooks.core.secrets.formats import FORMATS, VALUE

MASK = "[secret]"
_PASSWORDS = ("password", "passwort", "passwd", "passphrase", "kennwort", "passcode", "zugangscode")
_GERMAN_KEYS = ("api-schlüssel", "wlan-schlüssel", "netzwerkschlüssel", "zugriffsschlüssel")
_NAMES = (
    *_PASSWORDS,
    "pwd",
    "_pass",
    "_pw",
    "secret",
    "token",
    "api_key",
    "api-key",
    "apikey",
    "api key",
    "access_key",
    "access-key",
    "accesskey",
    "access key",
    "secret key",
    "private_key",
    "private-key",
    "dbpass",
    "storepass",
    "keypass",
    "accountkey",
    "presharedkey",
    "privatekey",
    "psk",
    *_GERMAN_KEYS,
)
_SHORT_NAMES = ("pw", "pass", "key")
_NAME_CUES = (
    *_SHORT_NAMES,
    *(name for name in _NAMES if not any(short in name for short in _SHORT_NAMES)),
)
_CUES = frozenset(_NAME_CUES).union(*(known.cues for known in FORMATS))
# These also name key files and key ids, so only what looks like key material counts.
_KEYS = "encryption signing master app auth crypto cipher aes hmac jwt session subscription".split()
# Matched against the lower-case text. It opens with one choice of literals, which `re` skips to.
_NAME = lazy_re.compile(
    "(?:"
    + "|".join(map(re.escape, sorted(_NAMES, key=len, reverse=True)))
    + r"|pw(?<![a-z]pw)|pass(?<![a-z]pass)|key(?P<key>"
    + "|".join(f"(?<={name}[_ -]key)" for name in _KEYS)
    + "|(?<=encryptionkey)|(?<=masterkey)|(?<=--key)))"
    r"(?(key)|(?:[_-]?(?:access[_-]?)?key(?:_base)?)?(?![a-z]))"
)
# What may follow a name. Every repeat is bounded, so the work per name is too.
_QUOTE = r"""\\{0,7}["']"""
# password: VALUE, also as "password", \"password\", ["password"] and `password: str = VALUE`
_ASSIGNED = lazy_re.compile(
    r"""\\{0,7}(?:["']\]|["'*`]{0,3})(?: \([^()\n]{1,30}\))?"""
    r"""(?:: ?(?:str|[Ss]tring)(?= ?=))?"""
    rf"[ \t]{{0,80}}(?:=>|:=|::?|[=：])\*{{0,3}}[ \t]{{0,80}}"
    # A YAML anchor or type may come first, or two of three quotes.
    rf"""(?:(?:&\w{{1,40}}|!!str) |["']{{2}}(?=["']))?{VALUE}"""
)
_GIVEN = [
    # password: >-
    #   VALUE
    lazy_re.compile(
        r"""["']?: {1,9}[|>][+\d-]{0,2}[ \t]{0,9}\r?\n"""
        r"(?P<indent>[ \t]{1,80})(?P<s>\S[^\r\n]{0,400}"
        r"(?:\r?\n(?P=indent)\S{1,400}(?<!:)(?!.)){0,60})"
    ),
    # password:
    #   VALUE
    lazy_re.compile(
        rf"""["']?: {{0,9}}\r?\n[ \t]{{1,80}}{VALUE}(?<!:)(?=[ ,]{{0,9}}(?:[\r\n]|\Z))"""
    ),
    # <password>VALUE</password>, and <key>Password</key><string>VALUE</string>
    lazy_re.compile(
        r"""(?:["']|(?: [\w:]{1,40}="[^"\n]{0,200}"){1,4}|</key>\s{0,80}<string)?>\s{0,80}"""
        r"(?:<value>)?(?:<!\[CDATA\[)?(?P<s>[^\s<>]{4,400}?)(?:\]\]>)?\s{0,80}</"
    ),
    # name="password" value="VALUE", and the same pair in YAML or JSON
    lazy_re.compile(rf"(?:{_QUOTE})?,?\s{{1,80}}(?:{_QUOTE})?[Vv]alue(?:{_QUOTE})? ?[:=] ?{VALUE}"),
    # &quot;password&quot;:&quot;VALUE&quot;
    lazy_re.compile(r"&(?:quot|#34); ?: ?&(?:quot|#34);(?P<s>[^\s\"]{4,200}?)&(?:quot|#34);"),
    # password%3DVALUE, and %22password%22%3A%22VALUE%22
    lazy_re.compile(r"(?i)(?:%3D|%22%3A%22)(?P<s>(?:[\w.~-]|%(?!2[26])[0-9a-f]{2}){4,200})"),
    # setPassword("VALUE")
    lazy_re.compile(rf"(?<=[Pp]assword)\((?=[\"']){VALUE}\)"),
]
# define("DB_PASSWORD", "VALUE")
_SECOND_ARGUMENT = lazy_re.compile(rf"""["'], ?(?=["']){VALUE} ?\)""")
_SETTER = lazy_re.compile(
    r"""(?:define|set\w{0,30}|put\w{0,9}|add\w{0,9}) ?\( ?["'][\w.-]{0,60}$"""
)
# --api-key VALUE, `ENV API_KEY VALUE` and `config set token VALUE`
_NEXT_WORD = lazy_re.compile(rf"""(?:["'],)?(?:[ \t]{{1,9}}\\\r?\n)?[ \t]{{1,80}}(?!-){VALUE}""")
_OPTION = lazy_re.compile(
    r"""(?:^|[\s`"'])(?:--?|(?:env|setx|setenv|config set|configure set) )(?!no-)[\w.-]{0,40}$"""
)
_NEXT_LINE = lazy_re.compile(rf"\**:\**\s{{1,9}}(?:```\w{{0,9}}\s{{1,9}})?{VALUE}")
_STATED = lazy_re.compile(rf"(?i) (?:is|ist|lautet|heißt):?(?: now| jetzt| nun)? {VALUE}")
_STATED_FOR = lazy_re.compile(
    rf"(?i) (?:for|of|on|für|fürs|von|vom|zu[mr]?|de[rs]|am|im)(?: \S{{1,40}}?){{1,4}}?"
    rf"(?::| =| is:?| ist:?| lautet:?)\**\s{VALUE}"
)
_ADJACENT = lazy_re.compile(
    rf"(?: (?:is|was|ist|war|wurde|changed|set|reset|geändert|gesetzt)){{0,2}}"
    rf" (?:to |auf |zu |- |– )?{VALUE}"
)
_CELL = lazy_re.compile(rf"[*`:]{{0,3}} {{0,80}}\| {{0,80}}{VALUE}(?=`? {{0,80}}\|)")
_KEY_MATERIAL = lazy_re.compile(r"(?:base64:)?(?=.*\d)[A-Za-z0-9+/_=-]{24,}")
_RESOURCE = lazy_re.compile(r"[a-z]+(?:[-/](?:[a-z]+|v?\d+))+")
_ARN = lazy_re.compile(r"(?:secretsmanager:\S{0,60}|:\d{12}):$")
_AMOUNT = lazy_re.compile(r"[\d,._]+[kKM]?")
_LONGEST_AMOUNT = 11
_LOOK_BACK = 200
_LONGEST_LEAD = 80


class Secret(NamedTuple):
    kind: str
    start: int
    end: int


def _value(match: re.Match[str]) -> str:
    return match[match.lastgroup or 0]


def _after_name(text: str, name: re.Match[str]) -> re.Match[str] | None:
    """Return the value that this name is given, if it could be a secret."""
    before = name.string[max(0, name.start() - _LOOK_BACK) : name.start()].rpartition("\n")[2]
    if name[0] == "_pass" and before.endswith(("proxy", "cgi", "uwsgi", "grpc", "first", "second")):
        return None
    if name[0] == "secret" and before.endswith("["):  # our own mask
        return None
    if name[0] == "secret" and _ARN.search(before):
        return None
    match = _given(text, name.end(), before)
    if match:
        if _means_something_else(name[0], before, _value(match).rstrip(".,;")):
            return None
        return match
    if name[0] in _PASSWORDS:
        return _in_a_sentence(text, name.end())
    stated = _STATED.match(text, name.end()) or _STATED_FOR.match(text, name.end())
    if stated and name[0] != "pass" and values.is_scrambled(_value(stated)):
        return stated
    return None


def _given(text: str, position: int, before: str) -> re.Match[str] | None:
    """Match the value that some format's syntax gives to the name which ends here."""
    patterns = [_ASSIGNED, *_GIVEN]
    if before.lstrip("> ").startswith("|"):
        patterns.append(_CELL)
    for pattern in patterns:
        match = pattern.match(text, position)
        if match:
            return match
    for lead, pattern in ((_OPTION, _NEXT_WORD), (_SETTER, _SECOND_ARGUMENT)):
        match = pattern.match(text, position)
        if match and lead.search(before[-_LONGEST_LEAD:]):
            return match
    return None


def _means_something_else(name: str, before: str, value: str) -> bool:
    if name == "key":
        return not _KEY_MATERIAL.fullmatch(value) or bool(_RESOURCE.fullmatch(value))
    if name == "pass":  # tests and compilers have passes too
        return not values.looks_like_password(value)
    if name == "token":  # a language model's tokens are counted
        return len(value) <= _LONGEST_AMOUNT and bool(_AMOUNT.fullmatch(value))
    if name == "secret" and not before.endswith(("_", "-", "client", "jwt")):
        return bool(_RESOURCE.fullmatch(value))  # a stored secret is referred to by its name
    return False


def _in_a_sentence(text: str, position: int) -> re.Match[str] | None:
    """The looser the wording, the more the value must look like a password."""
    match = _STATED.match(text, position)
    if match:
        return match
    match = _STATED_FOR.match(text, position)
    if match:
        if re.search(r"\d", _value(match)):
            return match
        return None
    match = _ADJACENT.match(text, position) or _NEXT_LINE.match(text, position)
    if match and values.looks_like_password(_value(match)):
        return match
    return None


def _candidates(text: str) -> Iterator[tuple[str, bool, re.Match[str]]]:
    """Yield the kind of each, whether it may be harmless, and its match."""
    lower = text.replace("İ", "I").lower()  # the one letter whose lower case is longer
    cues = {cue for cue in _CUES if cue in lower}
    if not cues:
        return
    for known in FORMATS:
        if not cues.isdisjoint(known.cues):
            for match in known.pattern.finditer(text):
                parts = [match]
                if known.parts:
                    parts = list(known.parts.finditer(text, *match.span()))
                yield from ((known.kind, known.may_be_harmless, part) for part in parts)
    if not cues.isdisjoint(_NAME_CUES):
        for name in _NAME.finditer(lower):
            given = _after_name(text, name)
            if given:
                yield "password", True, given


def find(text: str) -> Iterator[Secret]:
    for kind, may_be_harmless, match in _candidates(text):
        value = _value(match)
        start, end = match.span(match.lastgroup or 0)
        if value.startswith(MASK) or values.is_placeholder(value):
            continue
        is_assigned = text[start - 1] in "=\"'`>„“»" or "indent" in match.re.groupindex
        if may_be_harmless and not values.is_secret(value, is_assigned):
            continue
        yield Secret(kind, start, end)


def mask(text: str) -> str:
    """Replace each secret with the mask. Line numbers stay as they are."""
    parts = []
    done = 0
    for start, end in sorted((secret.start, secret.end) for secret in find(text)):
        if start >= done:
            parts += [text[done:start], MASK]
        parts += re.findall(r"\r\n|\r|\n", text[max(start, done) : end])
        done = max(done, end)
    return "".join(parts) + text[done:]
