"""The line by which a failed command's error is known again."""

import re

from radar_hooks.core import text
from radar_hooks.index.language import failures
from radar_hooks.index.traps import wording

_MAX_LINE = 400
# These say that something failed and not why, or belong to any day's work, as a red test does.
_STOCK = re.compile(
    r"traceback \(most|during handling of|the above exception|\bwarn(?:ing)?\b|^hint:"
    r"|\d+ (?:failed|passed|errors?)\b|^(?:--- )?fail(?:ed)?(?: \S+::|:? *$)"
    r"|^--- fail|assertionerror"
    r"|^e +assert|^> |^[=_-]{3}|^make\S*: \*\*\* \["
    r"|^npm (?:err!|error) (?:code|path|errno|a complete)"
    r"|^(?:error:? )?(?:command|process|build) (?:failed|exited)(?: with exit \w+ \d+)?\W*$"
    r"|^(?:cat|ls|cd|sed|head|tail|grep|rg|find|wc): .*no such file|^at \S|^throw |^file \"",
    re.IGNORECASE,
)
_MIN_WORDS = 3


def of(output: str) -> str:
    """Return the line that names the cause, or "" if the output has none."""
    lines = text.uncoloured(output).splitlines()
    if any(line.startswith("Traceback (most") for line in lines):
        # Python names the cause last, below the indented source.
        lines = [line for line in reversed(lines) if not line.startswith(" ")]
    lines = [line.strip()[:_MAX_LINE] for line in lines if line.strip()]
    errors = [line for line in lines if failures.is_reported(failures.without_paths(line))]
    for line in errors or lines[-1:]:
        if (
            not _STOCK.search(line)
            and len(re.findall(r"\w+", wording.signature(line))) >= _MIN_WORDS
        ):
            return line
    return ""
