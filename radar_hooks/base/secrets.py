"""Find and mask what looks like a key, token or password."""

import re
from collections.abc import Iterator

MASK = "[secret]"
_PASSWORDS = ("password", "passwort", "passwd", "passphrase", "kennwort")
_NAMES = (
    *_PASSWORDS,
    *(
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
    ),
    *("private_key", "accountkey", "presharedkey", "privatekey", "psk"),
)
# These also name key files and key ids, so only what looks like key material counts.
_KEYS = "encryption signing master app auth crypto cipher aes hmac jwt session".split()
# Matched against the lower-case text.
_NAME = re.compile(
    "(?:"
    + "|".join(map(re.escape, _NAMES))
    + r"|pw(?<![a-z]pw))(?:[_-]?(?:access[_-]?)?key(?:_base)?)?(?![a-z])"
    r"|key(?:"
    + "|".join(f"(?<={name}[_ -]key)" for name in _KEYS)
    + "|(?<=encryptionkey)|(?<=masterkey))"
)
_VALUE = r"""(?:"(?P<s1>[^"\n]{4,200})"|'(?P<s2>[^'\n]{4,200})'|`?(?P<s>[^\s"'`]{4,400}))"""
_ARGUMENTS = r"(?:[^\n|;&]|(?<=\\)\n){0,200}?"
# What may follow a name. Every repeat is bounded, so the work per name is too.
_ASSIGNED = re.compile(
    rf"""["'*`]{{0,3}}[ \t]{{0,80}}(?:=>|:=|::?|=)\*{{0,3}}[ \t]{{0,80}}{_VALUE}"""
)
_STATED = re.compile(rf"(?i) (?:is|ist|lautet):? {_VALUE}")
_STATED_FOR = re.compile(
    rf"(?i) (?:for|of|für|von|vom|zu[mr]?|de[rs])(?: \S{{1,40}}?){{1,4}}?(?::| =| is:?| ist:?| lautet:?)\**\s{_VALUE}"
)
_ADJACENT = re.compile(rf" (?:to |auf )?{_VALUE}")
_CELL = re.compile(rf"[*`:]{{0,3}} {{0,80}}\| {{0,80}}{_VALUE}(?=`? {{0,80}}\|)")
# Each pattern runs only where one of its cheap cues occurs. The flag says whether a plain word is let off.
_PATTERNS: list[tuple[str, tuple[str, ...], bool, str]] = [
    (
        "private key",
        ("private key",),
        False,
        r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,9}-----(?:(?:\s|>|\\n)*(?:[A-Za-z0-9+/=]{16,}|[\w-]+: \S+))+"
        r"(?:[\s>A-Za-z0-9+/=\\]{0,90}-----END [A-Z ]{0,50}-----)?",
    ),
    ("AWS key", ("akia", "asia"), False, r"\b(?:AKIA|ASIA)[0-9A-Z]{16}\b"),
    (
        "GitHub token",
        ("ghp_", "gho_", "ghu_", "ghs_", "ghr_"),
        False,
        r"\bgh[pousr]_[A-Za-z0-9]{20,}",
    ),
    (
        "access token",
        ("github_pat_", "glpat-", "pypi-"),
        False,
        r"\b(?:github_pat_|glpat-|pypi-AgE)[\w-]{16,}",
    ),
    ("access token", ("hf_", "npm_", "radar_"), False, r"\b(?:hf|npm|radar)_[A-Za-z0-9]{30,}"),
    ("API key", ("sk-",), False, r"\bsk-(?=[\w-]{0,60}[0-9A-Z])[\w-]{20,}"),
    ("API key", ("k_live_", "k_test_"), False, r"\b[sr]k_(?:live|test)_[A-Za-z0-9]{16,}"),
    ("API key", ("aiza",), False, r"\bAIza[\w-]{30,}"),
    ("Slack token", ("xox",), False, r"\bxox[a-z]-[A-Za-z0-9-]{10,}"),
    ("webhook", ("hooks.slack.com",), False, r"hooks\.slack\.com/services/(?P<s>[\w/]{20,})"),
    ("JSON web token", ("eyj",), False, r"(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}"),
    ("age key", ("age-secret-key-",), False, r"\bAGE-SECRET-KEY-1[0-9A-Z]{20,}"),
    ("API key", ("tskey-",), False, r"\btskey-[a-z]{3,10}-(?=[\w-]{0,60}[0-9])[\w-]{20,}"),
    (
        "bearer token",
        ("bearer ", "authorization"),
        True,
        r"""(?i)(?:\bbearer|authorization["']?: ?["']?(?:basic|token|api-?key)) +(?P<s>[\w.~+/=-]{12,})""",
    ),
    (
        "password in a URL",
        ("://",),
        False,
        r"://[^\s/:@?#]{0,64}:(?P<s>(?![$<{*]|\d{1,5}[?#])[^\s/]{3,128})@",
    ),
    (
        "password",
        ("--pass", "--token", "sshpass"),
        True,
        rf"(?:--password|--token|sshpass -p) {_VALUE}",
    ),
    (
        "password",
        ("curl ",),
        True,
        rf"""curl{_ARGUMENTS}\s(?:-[a-zA-Z]{{0,4}}u ?|--user[ =])[^\s:]{{1,64}}:{_VALUE}""",
    ),
    ("password", ("mysql", "mariadb"), True, rf"(?:mysql|mariadb){_ARGUMENTS} -p{_VALUE}"),
]
_COMPILED = [
    (kind, cues, lenient, re.compile(pattern)) for kind, cues, lenient, pattern in _PATTERNS
]
_NEVER = re.compile(
    r"""(?x)
      \$(?:[({] | env: | [A-Z_][A-Z0-9_]*(?![a-z0-9A-Z_]) | (?:[a-z]+\d*_)*[A-Za-z_]+\d*(?![a-z0-9A-Z_]))  # a variable
    | <.*>$ | \{\{ | (.)\1+$ | \w+://
    | (?:~|\.\.?)/ | [A-Za-z]:\\ | /(?:[A-Z]?[a-z][a-z0-9]*(?:/|$) | .*[._-])  # a path, but no base64
    | \d{4}-\d\d-\d\d | \d\d?\.\d\d?\.\d{4}$ | [a-z0-9.-]+:\d{2,5}(?:/|$)  # a date, or a host and port
    | (?i:1password|keepass\w*|lastpass|oauth|sha|md5|aes|rsa|[hre]s(?=\d{3}$)|argon2\w*|pbkdf2|base(?=\d\d$)|u?int
      |fido|x\.?509|ed25519|utf|wpa)[\d.-]{0,6}(?:-[A-Za-z0-9-]+)?$  # where or how it is kept
    """
)
_CODE = re.compile(
    r"[<{%*\[(~]|\w+(?:(?:\.|::)\w+)*[(\[<]|[a-z_]+(?:\.[A-Za-z_]+)+$|[A-Z]+(?:_[A-Z]+)+$"
)
_BRACKETED_NUMBER = re.compile(r"[A-Z][a-z]+[A-Za-z]*\((?:(?:19|20)\d\d\)|\d+\)[\w!#$%&*@])")
_KEY_MATERIAL = re.compile(r"(?:base64:)?(?=.*\d)[A-Za-z0-9+/_=-]{24,}")
_RESOURCE = re.compile(r"[a-z]+(?:-(?:[a-z]+|v?\d+))+")
# A value in plain words that has one of these talks about a secret.
_ABOUT = frozenset(
    "see siehe your dein deine here hier example changeme placeholder redacted required optional none null vault "
    "tresor password passwort passwortmanager secret token key credentials".split()
)


def _is_scrambled(value: str) -> bool:
    return value not in (value.lower(), value.upper()) and len(re.findall(r"\d[A-Za-z]", value)) > 1


def _is_secret(value: str, assigned: bool) -> bool:
    """Tell `password: hunter2` from `password: see the safe` and `token = $TOKEN`."""
    if _BRACKETED_NUMBER.match(value):
        return True
    value = value.rstrip(".,;:)!?*")
    if len(value) < 6 or _NEVER.match(value):
        return False
    if _CODE.match(value):
        return _is_scrambled(value)
    words = re.split(r"[ _/|-]", value)
    if "".join(words).isalpha() and len(re.findall("[a-z][A-Z]", value)) < 2:
        long_enough = (assigned and len(value) >= 8) or (len(value) >= 20 and " " not in value)
        return long_enough and _ABOUT.isdisjoint(map(str.lower, words))
    return True


def _value(match: re.Match[str]) -> tuple[str, int, int]:
    group: str | int = match.lastgroup or 0
    return match[group], *match.span(group)


def _after_name(text: str, name: re.Match[str]) -> re.Match[str] | None:
    """The value that this name is given. The looser the wording, the more the value must look like a password."""
    before = name.string[max(0, name.start() - 200) : name.start()].rpartition("\n")[2]
    if name[0] == "_pass" and before.endswith(("proxy", "cgi", "uwsgi", "grpc", "first", "second")):
        return None
    in_table = before.lstrip("> ").startswith("|")
    if match := _ASSIGNED.match(text, name.end()) or (
        _CELL.match(text, name.end()) if in_table else None
    ):
        value = _value(match)[0].rstrip(".,;")
        if name[0] == "key":
            return (
                match if _KEY_MATERIAL.fullmatch(value) and not _RESOURCE.fullmatch(value) else None
            )
        counts = name[0] == "token" and len(value) < 12 and re.fullmatch(r"[\d,._]+[kKM]?", value)
        # Kubernetes refers to a stored secret by its name.
        refers = (
            name[0] == "secret"
            and not before.endswith(("_", "-", "client", "jwt"))
            and _RESOURCE.fullmatch(value)
        )
        return None if counts or refers else match
    if name[0] not in _PASSWORDS:
        return None
    if match := _STATED.match(text, name.end()):
        return match
    if match := _STATED_FOR.match(text, name.end()):
        return match if re.search(r"\d", _value(match)[0]) else None
    if match := _ADJACENT.match(text, name.end()):
        value = _value(match)[0]
        return (
            match
            if _is_scrambled(value) or re.fullmatch(r"[A-Z][a-z]+\d{2,}[!#$%&*@]\S*", value)
            else None
        )
    return None


def _candidates(text: str) -> Iterator[tuple[str, bool, re.Match[str]]]:
    lower = text.replace("İ", "I").lower()  # the one letter whose lower case is longer
    for kind, cues, lenient, pattern in _COMPILED:
        if any(cue in lower for cue in cues):
            yield from ((kind, lenient, match) for match in pattern.finditer(text))
    if any(cue in lower for cue in (*_NAMES, "pw", "key")):
        yield from (
            ("password", True, match)
            for name in _NAME.finditer(lower)
            if (match := _after_name(text, name))
        )


def find(text: str) -> Iterator[tuple[str, int, int]]:
    """Kind, start and end of each secret."""
    for kind, lenient, match in _candidates(text):
        value, start, end = _value(match)
        if not value.startswith(MASK) and (
            not lenient or _is_secret(value, assigned=text[start - 1] in "=\"'`")
        ):
            yield kind, start, end


def mask(text: str) -> str:
    """Line numbers stay as they are."""
    parts, done = [], 0
    for start, end in sorted((start, end) for _, start, end in find(text)):
        if start >= done:
            parts += [text[done:start], MASK]
        parts += re.findall(r"\r\n|\r|\n", text[max(start, done) : end])
        done = max(done, end)
    return "".join(parts) + text[done:]
