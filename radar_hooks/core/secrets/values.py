"""Tell a secret from what often stands in its place: a name, a reference or a placeholder."""

import re

from radar_hooks.core import lazy_re

_NEVER = lazy_re.compile(
    r"""(?x)
    # a variable
      \$(?:[({] | env: | [A-Z_][A-Z0-9_]*(?![a-z0-9A-Z_])
          | (?:[a-z]+\d*_)*[A-Za-z_]+\d*(?![a-z0-9A-Z_]))
    # a placeholder, one character repeated, or a URL
    | <.*>$ | \{\{ | (.)\1+$ | \w+://
    # a path, but no base64
    | (?:~|\.\.?)/ | [A-Za-z]:\\ | /(?:[A-Z]?[a-z][a-z0-9]*(?:/|$) | .*[._-])
    # a reference to a store, a YAML tag, or what is encrypted
    | arn:aws | (?i:env|file|vault|ssm|secretsmanager|keyring|keychain|secret|ref\+\w+):
    | projects/[^/]+/secrets/ | @Microsoft\.KeyVault | ENC[\[(] | id=\w+(?:,|$) | %\w+%$
    | !(?:secret|vault|env|env_var|ENV|include|Ref|Sub|GetAtt|ImportValue)(?:\s|$)
    # a date, or a host and port
    | \d{4}-\d\d-\d\d | \d\d?\.\d\d?\.\d{4}$ | [a-z0-9.-]+:\d{2,5}(?:/|$)
    # where or how it is kept
    | (?i:1password|keepass\w*|lastpass|oauth|sha|md5|aes|rsa|[hre]s(?=\d{3}$)|argon2\w*|pbkdf2
      |base(?=\d\d$)|u?int|fido|x\.?509|ed25519|utf|wpa)[\d.-]{0,6}(?:-[A-Za-z0-9-]+)?$
    """
)
_CODE = lazy_re.compile(
    r"[<{%*\[(~]|\w+(?:(?:\.|::)\w+)*[(\[<]|[a-z_]+(?:\.[A-Za-z_]+)+$"
    r"|[A-Z][a-z]+(?:[A-Z][a-z]+|\.[a-z_]+)+\.[a-z_]+$"
    r"|[A-Z]+\d?(?:_[A-Z]+\d?|_[A-Z]\d[A-Z])+$"
)
_BRACKETED_NUMBER = lazy_re.compile(r"[A-Z][a-z]+[A-Za-z]*\((?:(?:19|20)\d\d\)|\d+\)[\w!#$%&*@])")
# A value in plain words that has one of these talks about a secret.
_ABOUT = frozenset(
    "see siehe your dein deine here hier example changeme placeholder redacted required optional "
    "none null vault tresor password passwort passwortmanager secret token key credentials "
    "kennwort passwd yourpassword mypassword mysecret apikey secrets".split()
)
# What a manual writes where the password or token belongs.
_PLACEHOLDER = lazy_re.compile(
    r"""(?ix)
      (?:(?:your|my|the|db|user|dein|mein|ihr)[_-]?)?
      (?:pass(?:word|wort|wd)?|pwd?|kennwort|secret|token|api_?key|changeme|redacted)$
    | x-oauth-basic\b
    | \[\w+\]$ | %(?:\w+%|\(\w+\)s)$ | \#\{ | [.…•*x]+$
    # Its issuer's prefix may come first.
    | (?:[a-z0-9]{1,8}[_.-]){0,3}(?:[a-z]{4})?(?:x{6}[x_.-]*$|(?:your|dein)[_-][a-z_-]+$)
    """
)
_VARIABLE = lazy_re.compile(r"[A-Z]{2,20}(?:_[A-Z]{2,20})+")
_SHORT_WORD = lazy_re.compile(r"[a-z]{1,3}\d[a-z]?")  # as in s3, db1 and k8s
_WORD_WITH_NUMBER_AND_SIGN = lazy_re.compile(r"[A-Z][a-z]+\d{2,}[!#$%&*@]\S*")
_SHORTEST = 6
_SHORTEST_ASSIGNED_WORDS = 8
_SHORTEST_BARE_WORD = 20


def is_scrambled(value: str) -> bool:
    has_both_cases = value not in (value.lower(), value.upper())
    return has_both_cases and len(re.findall(r"\d[A-Za-z]", value)) > 1


def looks_like_password(value: str) -> bool:
    """This is the test for a value that nothing but a loose wording calls a password."""
    return is_scrambled(value) or bool(_WORD_WITH_NUMBER_AND_SIGN.fullmatch(value))


def is_placeholder(value: str) -> bool:
    return bool(_VARIABLE.fullmatch(value) or _PLACEHOLDER.match(value))


def is_secret(value: str, assigned: bool) -> bool:
    """Tell `password: hunter2` from `password: see the safe` and `token = $TOKEN`."""
    if _BRACKETED_NUMBER.match(value):
        return True
    value = value.rstrip(".,;:)!?*")
    if len(value) < _SHORTEST or _NEVER.match(value) or is_placeholder(value):
        return False
    if _CODE.match(value):
        return is_scrambled(value)
    words = re.split(r"[ _/|-]", value)
    if _ABOUT.intersection(words):  # the name of a stored secret, such as s3-secret
        words = [word for word in words if not _SHORT_WORD.fullmatch(word)]
    is_plain_words = "".join(words).isalpha() and len(re.findall("[a-z][A-Z]", value)) < 2
    if not is_plain_words:
        return True
    if any(word.lower() in _ABOUT for word in words):
        return False
    if assigned:
        return len(value) >= _SHORTEST_ASSIGNED_WORDS
    return len(value) >= _SHORTEST_BARE_WORD and " " not in value
