"""Find and mask what looks like a key, token or password."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from radar_hooks.base import lazy_re
from radar_hooks.base.secret_formats import FORMATS, VALUE

MASK = "[secret]"
_PASSWORDS = ("password", "passwort", "passwd", "passphrase", "kennwort")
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
    "private_key",
    "accountkey",
    "presharedkey",
    "privatekey",
    "psk",
)
# These also name key files and key ids, so only what looks like key material counts.
_KEYS = "encryption signing master app auth crypto cipher aes hmac jwt session".split()
# Matched against the lower-case text.
_NAME = lazy_re.compile(
    "(?:"
    + "|".join(map(re.escape, _NAMES))
    + r"|pw(?<![a-z]pw))(?:[_-]?(?:access[_-]?)?key(?:_base)?)?(?![a-z])"
    r"|key(?:"
    + "|".join(f"(?<={name}[_ -]key)" for name in _KEYS)
    + "|(?<=encryptionkey)|(?<=masterkey))"
)
# What may follow a name. Every repeat is bounded, so the work per name is too.
_ASSIGNED = lazy_re.compile(
    rf"""["'*`]{{0,3}}[ \t]{{0,80}}(?:=>|:=|::?|=)\*{{0,3}}[ \t]{{0,80}}{VALUE}"""
)
_STATED = lazy_re.compile(rf"(?i) (?:is|ist|lautet):? {VALUE}")
_STATED_FOR = lazy_re.compile(
    rf"(?i) (?:for|of|für|von|vom|zu[mr]?|de[rs])(?: \S{{1,40}}?){{1,4}}?"
    rf"(?::| =| is:?| ist:?| lautet:?)\**\s{VALUE}"
)
_ADJACENT = lazy_re.compile(rf" (?:to |auf )?{VALUE}")
_CELL = lazy_re.compile(rf"[*`:]{{0,3}} {{0,80}}\| {{0,80}}{VALUE}(?=`? {{0,80}}\|)")
_NEVER = lazy_re.compile(
    r"""(?x)
    # a variable
      \$(?:[({] | env: | [A-Z_][A-Z0-9_]*(?![a-z0-9A-Z_])
          | (?:[a-z]+\d*_)*[A-Za-z_]+\d*(?![a-z0-9A-Z_]))
    # a placeholder, one character repeated, or a URL
    | <.*>$ | \{\{ | (.)\1+$ | \w+://
    # a path, but no base64
    | (?:~|\.\.?)/ | [A-Za-z]:\\ | /(?:[A-Z]?[a-z][a-z0-9]*(?:/|$) | .*[._-])
    # a date, or a host and port
    | \d{4}-\d\d-\d\d | \d\d?\.\d\d?\.\d{4}$ | [a-z0-9.-]+:\d{2,5}(?:/|$)
    # where or how it is kept
    | (?i:1password|keepass\w*|lastpass|oauth|sha|md5|aes|rsa|[hre]s(?=\d{3}$)|argon2\w*|pbkdf2
      |base(?=\d\d$)|u?int|fido|x\.?509|ed25519|utf|wpa)[\d.-]{0,6}(?:-[A-Za-z0-9-]+)?$
    """
)
_CODE = lazy_re.compile(
    r"[<{%*\[(~]|\w+(?:(?:\.|::)\w+)*[(\[<]|[a-z_]+(?:\.[A-Za-z_]+)+$|[A-Z]+(?:_[A-Z]+)+$"
)
_BRACKETED_NUMBER = lazy_re.compile(r"[A-Z][a-z]+[A-Za-z]*\((?:(?:19|20)\d\d\)|\d+\)[\w!#$%&*@])")
_KEY_MATERIAL = lazy_re.compile(r"(?:base64:)?(?=.*\d)[A-Za-z0-9+/_=-]{24,}")
_RESOURCE = lazy_re.compile(r"[a-z]+(?:-(?:[a-z]+|v?\d+))+")
# A value in plain words that has one of these talks about a secret.
_ABOUT = frozenset(
    "see siehe your dein deine here hier example changeme placeholder redacted required optional "
    "none null vault tresor password passwort passwortmanager secret token key credentials".split()
)
_WORD_WITH_NUMBER_AND_SIGN = lazy_re.compile(r"[A-Z][a-z]+\d{2,}[!#$%&*@]\S*")
_AMOUNT = lazy_re.compile(r"[\d,._]+[kKM]?")
_SHORTEST = 6
_SHORTEST_ASSIGNED_WORDS = 8
_SHORTEST_BARE_WORD = 20
_LONGEST_AMOUNT = 11
_LOOK_BACK = 200


class Secret(NamedTuple):
    kind: str
    start: int
    end: int


def _is_scrambled(value: str) -> bool:
    has_both_cases = value not in (value.lower(), value.upper())
    return has_both_cases and len(re.findall(r"\d[A-Za-z]", value)) > 1


def _is_secret(value: str, assigned: bool) -> bool:
    """Tell `password: hunter2` from `password: see the safe` and `token = $TOKEN`."""
    if _BRACKETED_NUMBER.match(value):
        return True
    value = value.rstrip(".,;:)!?*")
    if len(value) < _SHORTEST or _NEVER.match(value):
        return False
    if _CODE.match(value):
        return _is_scrambled(value)
    words = re.split(r"[ _/|-]", value)
    is_plain_words = "".join(words).isalpha() and len(re.findall("[a-z][A-Z]", value)) < 2
    if not is_plain_words:
        return True
    if any(word.lower() in _ABOUT for word in words):
        return False
    if assigned:
        return len(value) >= _SHORTEST_ASSIGNED_WORDS
    return len(value) >= _SHORTEST_BARE_WORD and " " not in value


def _value(match: re.Match[str]) -> str:
    return match[match.lastgroup or 0]


def _after_name(text: str, name: re.Match[str]) -> re.Match[str] | None:
    """Return the value that this name is given, if it could be a secret."""
    before = name.string[max(0, name.start() - _LOOK_BACK) : name.start()].rpartition("\n")[2]
    if name[0] == "_pass" and before.endswith(("proxy", "cgi", "uwsgi", "grpc", "first", "second")):
        return None
    match = _ASSIGNED.match(text, name.end())
    in_table = before.lstrip("> ").startswith("|")
    if not match and in_table:
        match = _CELL.match(text, name.end())
    if match:
        if _means_something_else(name[0], before, _value(match).rstrip(".,;")):
            return None
        return match
    if name[0] in _PASSWORDS:
        return _in_a_sentence(text, name.end())
    return None


def _means_something_else(name: str, before: str, value: str) -> bool:
    if name == "key":
        return not _KEY_MATERIAL.fullmatch(value) or bool(_RESOURCE.fullmatch(value))
    if name == "token":  # a language model's tokens are counted
        return len(value) <= _LONGEST_AMOUNT and bool(_AMOUNT.fullmatch(value))
    if name == "secret" and not before.endswith(("_", "-", "client", "jwt")):
        return bool(_RESOURCE.fullmatch(value))  # Kubernetes refers to a stored secret by name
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
    match = _ADJACENT.match(text, position)
    if match:
        value = _value(match)
        if _is_scrambled(value) or _WORD_WITH_NUMBER_AND_SIGN.fullmatch(value):
            return match
    return None


def _candidates(text: str) -> Iterator[tuple[str, bool, re.Match[str]]]:
    """Yield the kind of each, whether it may be harmless, and its match."""
    lower = text.replace("İ", "I").lower()  # the one letter whose lower case is longer
    for known in FORMATS:
        if any(cue in lower for cue in known.cues):
            for match in known.pattern.finditer(text):
                yield known.kind, known.may_be_harmless, match
    if any(cue in lower for cue in (*_NAMES, "pw", "key")):
        for name in _NAME.finditer(lower):
            given = _after_name(text, name)
            if given:
                yield "password", True, given


def find(text: str) -> Iterator[Secret]:
    for kind, may_be_harmless, match in _candidates(text):
        value = _value(match)
        start, end = match.span(match.lastgroup or 0)
        if value.startswith(MASK):
            continue
        if may_be_harmless and not _is_secret(value, assigned=text[start - 1] in "=\"'`"):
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
