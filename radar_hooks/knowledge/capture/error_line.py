"""The line by which a failed command's error is known again."""

import re

_MAX_LINE = 400
_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_ERROR = re.compile(
    r"error|exception|\berr\b|fatal|fail|panic|denied|refused|cannot|can't|could ?n[o']t|unable"
    r"|not found|no such|missing|invalid|timed out|fehler|fehlgeschlagen|verweigert|nicht",
    re.IGNORECASE,
)
# These say that something failed and not why, or belong to any day's work, as a red test does.
_STOCK = re.compile(
    r"traceback \(most|during handling of|the above exception|\bwarn(?:ing)?\b|^hint:"
    r"|\d+ (?:failed|passed|errors?)\b|^(?:--- )?fail(?:ed)?(?: \S+::|:? *$)"
    r"|^--- fail|assertionerror"
    r"|^e +assert|^> |^[=_-]{3}|^make\S*: \*\*\* \["
    r"|^npm (?:err!|error) (?:code|path|errno|a complete)"
    r"|^(?:error:? )?(?:command|process|build) (?:failed|exited)(?: with exit \w+ \d+)?\W*$"
    r"|^(?:cat|ls|cd|sed|head|tail|grep|rg|find|wc): .*no such file|^at \S|^file \"",
    re.IGNORECASE,
)
_PATH = re.compile(r"\S*[/\\]\S*")
# A number, or a word that is an id, a version or a time. `ipv6` and `E0382` are words.
_VARYING = re.compile(r"\b(?:\d[\w:.+-]*|[0-9a-f]{7,}(?:-\w+)*|(?=\w*\d)\w{10,})", re.IGNORECASE)
_WORD = re.compile(r"\w+")
_MIN_WORDS = 3


def of(output: str) -> str:
    """Return the line that names the cause, or "" if the output has none."""
    lines = _COLOUR.sub("", output).splitlines()
    if any(line.startswith("Traceback (most") for line in lines):
        # Python names the cause last, below the indented source.
        lines = [line for line in reversed(lines) if not line.startswith(" ")]
    lines = [line.strip()[:_MAX_LINE] for line in lines if line.strip()]
    errors = [line for line in lines if _ERROR.search(_PATH.sub("", line))]
    for line in errors or lines[-1:]:
        if not _STOCK.search(line) and len(signature(line).split()) >= _MIN_WORDS:
            return line
    return ""


def signature(line: str) -> str:
    """Return the line's words, without the paths, ids and times that vary."""
    steady = _VARYING.sub(" ", _PATH.sub(" ", line))
    return " ".join(_WORD.findall(steady.lower()))
