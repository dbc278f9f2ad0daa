"""Find and mask what looks like a key, token or password."""

import re
from collections.abc import Iterator

MASK = "[secret]"
_NAMES = (
    *("password", "passwort", "passwd", "passphrase", "kennwort", "pwd", "_pass", "_pw", "secret", "token"),
    *("api_key", "api-key", "apikey", "api key", "access_key", "private_key", "accountkey", "presharedkey"),
    *("privatekey", "psk"),
)
_NAME = "(?:" + "|".join(map(re.escape, _NAMES)) + r")(?:[_-]?(?:access[_-]?)?key(?:_base)?)?"
_VALUE = r"""(?:"(?P<s1>[^"\n]{4,200})"|'(?P<s2>[^'\n]{4,200})'|`?(?P<s>[^\s"'`]{4,400}))"""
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
    ("GitHub token", ("ghp_", "gho_", "ghu_", "ghs_", "ghr_"), False, r"\bgh[pousr]_[A-Za-z0-9]{20,}"),
    ("access token", ("github_pat_", "glpat-", "pypi-"), False, r"\b(?:github_pat_|glpat-|pypi-AgE)[\w-]{16,}"),
    ("access token", ("hf_", "npm_", "radar_"), False, r"\b(?:hf|npm|radar)_[A-Za-z0-9]{30,}"),
    ("API key", ("sk-",), False, r"\bsk-(?=[\w-]{0,60}[0-9A-Z])[\w-]{20,}"),
    ("API key", ("k_live_", "k_test_"), False, r"\b[sr]k_(?:live|test)_[A-Za-z0-9]{16,}"),
    ("API key", ("aiza",), False, r"\bAIza[\w-]{30,}"),
    ("Slack token", ("xox",), False, r"\bxox[a-z]-[A-Za-z0-9-]{10,}"),
    ("webhook", ("hooks.slack.com",), False, r"hooks\.slack\.com/services/(?P<s>[\w/]{20,})"),
    ("JSON web token", ("eyj",), False, r"(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}"),
    ("bearer token", ("bearer ", "basic "), True, r"(?i)(?:\bbearer|authorization: basic) +(?P<s>[\w.~+/=-]{12,})"),
    ("password in a URL", ("://",), False, r"://[^\s/:@]{0,64}:(?P<s>(?![$<{*])[^\s/]{3,128})@"),
    ("password", _NAMES, True, rf"""(?i){_NAME}["'*`]{{0,3}}[ \t]*(?:=>|:=|::?|=)\**[ \t]*{_VALUE}"""),
    ("password", _NAMES[:5], True, rf"(?i)(?:password|passwort|passphrase|kennwort) (?:is|ist|lautet):? {_VALUE}"),
    ("password", ("--pass", "--token", "sshpass"), True, rf"(?:--password|--token|sshpass -p) {_VALUE}"),
]
_COMPILED = [(kind, cues, lenient, re.compile(pattern)) for kind, cues, lenient, pattern in _PATTERNS]
_PLACEHOLDER = re.compile(r"^(?:[$<{%*\[(/~]|\./|\w+://|(.)\1+$|\w+(?:\.\w+)*[(\[]|[a-z_]+(?:\.[A-Za-z_]+)+$)")


def _is_secret(value: str, assigned: bool) -> bool:
    """Tell `password: hunter2` from `password: see the safe` and `token = $TOKEN`."""
    value = value.rstrip(".,;:)!?*")
    if _PLACEHOLDER.match(value) or re.fullmatch(r"[A-Z]+(?:_[A-Z]+)+|\d{1,5}|[\d.-]{10}", value):
        return False
    if re.fullmatch(r"(?:[^\W\d_]+[ _/-]?)+", value[:24]) and not re.search(r"[a-z][A-Z].*[a-z][A-Z]|\d", value):
        return (assigned and len(value) >= 8) or (len(value) >= 20 and " " not in value)
    return len(value) >= 6


def find(text: str) -> Iterator[tuple[str, int, int]]:
    """Kind, start and end of each secret."""
    lower = text.lower()
    for kind, cues, lenient, pattern in _COMPILED:
        if not any(cue in lower for cue in cues):
            continue
        for match in pattern.finditer(text):
            group: str | int = match.lastgroup or 0
            start, end = match.span(group)
            if match[group].startswith(MASK):
                continue
            if not lenient or _is_secret(match[group], assigned=text[start - 1] in "=\"'`"):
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
