"""Secrets that are known by their own form, or by the command that they are passed to."""

import re
from typing import NamedTuple

from radar_hooks.base import lazy_re

# A value in quotes, or a bare one. Every pattern's last named group is the secret.
VALUE = r"""(?:"(?P<s1>[^"\n]{4,200})"|'(?P<s2>[^'\n]{4,200})'|`?(?P<s>[^\s"'`]{4,400}))"""
_ARGUMENTS = r"(?:[^\n|;&]|(?<=\\)\n){0,200}?"


class Format(NamedTuple):
    kind: str
    # The pattern runs only on a text that holds one of these, in any letter case.
    cues: tuple[str, ...]
    pattern: re.Pattern[str]
    # A plain word or a variable may stand there too, so the value itself must look secret.
    may_be_harmless: bool


def _format(
    kind: str, cues: tuple[str, ...], pattern: str, may_be_harmless: bool = False
) -> Format:
    return Format(kind, cues, lazy_re.compile(pattern), may_be_harmless)


FORMATS = [
    _format(
        "private key",
        ("private key",),
        r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,9}-----"
        r"(?:(?:\s|>|\\n)*(?:[A-Za-z0-9+/=]{16,}|[\w-]+: \S+))+"
        r"(?:[\s>A-Za-z0-9+/=\\]{0,90}-----END [A-Z ]{0,50}-----)?",
    ),
    _format("AWS key", ("akia", "asia"), r"\b(?:AKIA|ASIA)[0-9A-Z]{16}\b"),
    _format(
        "GitHub token", ("ghp_", "gho_", "ghu_", "ghs_", "ghr_"), r"\bgh[pousr]_[A-Za-z0-9]{20,}"
    ),
    _format(
        "access token",
        ("github_pat_", "glpat-", "pypi-"),
        r"\b(?:github_pat_|glpat-|pypi-AgE)[\w-]{16,}",
    ),
    _format("access token", ("hf_", "npm_", "radar_"), r"\b(?:hf|npm|radar)_[A-Za-z0-9]{30,}"),
    _format("API key", ("sk-",), r"\bsk-(?=[\w-]{0,60}[0-9A-Z])[\w-]{20,}"),
    _format("API key", ("k_live_", "k_test_"), r"\b[sr]k_(?:live|test)_[A-Za-z0-9]{16,}"),
    _format("API key", ("aiza",), r"\bAIza[\w-]{30,}"),
    _format("Slack token", ("xox",), r"\bxox[a-z]-[A-Za-z0-9-]{10,}"),
    _format("webhook", ("hooks.slack.com",), r"hooks\.slack\.com/services/(?P<s>[\w/]{20,})"),
    _format("JSON web token", ("eyj",), r"(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}"),
    _format("age key", ("age-secret-key-",), r"\bAGE-SECRET-KEY-1[0-9A-Z]{20,}"),
    _format("API key", ("tskey-",), r"\btskey-[a-z]{3,10}-(?=[\w-]{0,60}[0-9])[\w-]{20,}"),
    _format(
        "bearer token",
        ("bearer ", "authorization"),
        r"""(?i)(?:\bbearer|authorization["']?: ?["']?(?:basic|token|api-?key))"""
        r" +(?P<s>[\w.~+/=-]{12,})",
        may_be_harmless=True,
    ),
    _format(
        "password in a URL",
        ("://",),
        r"://[^\s/:@?#]{0,64}:(?P<s>(?![$<{*]|\d{1,5}[?#])[^\s/]{3,128})@",
    ),
    _format(
        "password",
        ("--pass", "--token", "sshpass"),
        rf"(?:--password|--token|sshpass -p) {VALUE}",
        may_be_harmless=True,
    ),
    _format(
        "password",
        ("curl ",),
        rf"curl{_ARGUMENTS}\s(?:-[a-zA-Z]{{0,4}}u ?|--user[ =])[^\s:]{{1,64}}:{VALUE}",
        may_be_harmless=True,
    ),
    _format(
        "password",
        ("mysql", "mariadb"),
        rf"(?:mysql|mariadb){_ARGUMENTS} -p{VALUE}",
        may_be_harmless=True,
    ),
]
