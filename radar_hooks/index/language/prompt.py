"""What of a prompt is worth searching for: the person's own sentences first, pasted text last."""

from __future__ import annotations

from radar_hooks.core.decoding import readable
from radar_hooks.core.texts import openings
from radar_hooks.index.language import failures, unseen
from radar_hooks.index.language.spelling import normalize

MAX_CHARS = 40_000
OWN = 1.0
PASTED = 0.25
_MAX_ERROR_LINES = 3  # these count as the person's own
_MIN_PASTED_LINES = 3  # a stray line of code is part of the question
_WRAPPERS = """
    hook_context system-reminder environment_context local-command-caveat local-command-stdout
    local-command-stderr bash-input bash-stdout bash-stderr user_shell_command
""".split()
_MACHINE_STARTS = (
    "<task-notification>",
    "<subagent_notification>",
    "<system_notification>",
    "<turn_aborted>",
    "<state_snapshot>",
    "[SYSTEM NOTIFICATION",
    "Stop hook feedback:",
    "This session is being continued from a previous conversation",
    "Another language model started to solve this problem",
    "The conversation history before this point was compacted",
)
_MAX_LEAD = 1000  # characters
_ANNOUNCING = ("background", "automated", "not user input")
_PERSONAL = frozenset("i me my we why please fix explain ich mir wir warum bitte".split())
_DIFF_STARTS = ("diff --git", "index ", "@@", "+", "--- ")
_TRACE_STARTS = ("at ", 'File "', "Traceback")
_CODE_STARTS = ("$ ", "<", "{", "}", "//")
_PASTE_STARTS = _DIFF_STARTS + _TRACE_STARTS + _CODE_STARTS
_LOG_LEVELS = ("INFO", "DEBUG", "TRACE", "WARN", "NOTICE")
_LOG_HEAD = 32  # characters in which a log line has its time and level
_CODE_CHARACTERS = dict.fromkeys(map(ord, "0123456789{}[]()<>=;:/\\_|$#"))
_PROSE_SHARE = 0.8
_MAX_HIT_PATH = 200
_MIN_HIT_TEXT = 13


def is_machine_made(prompt: str) -> bool:
    """No field of a hook's input tells these from what a person typed."""
    text = without_wrappers(prompt).strip()
    if not text:
        return bool(prompt.strip())
    if text.startswith(_MACHINE_STARTS):
        return True
    lead, tag, _ = text.partition("\n<task-notification>")
    return bool(tag) and _announces(lead)


def _announces(lead: str) -> bool:
    """Tell a host's line above a notification from that of a person who has pasted one."""
    words = lead.lower().replace(":", " ").split()
    if len(lead) > _MAX_LEAD or "?" in lead or not _PERSONAL.isdisjoint(words):
        return False
    return lead.startswith(("[", "<")) or any(word in lead.lower() for word in _ANNOUNCING)


def passages(prompt: str) -> list[tuple[str, float]]:
    """Return stretches of the prompt, each with its weight, the weightiest first."""
    if len(prompt) > MAX_CHARS:
        prompt = prompt[: MAX_CHARS // 2] + "\n" + prompt[-MAX_CHARS // 2 :]
    prompt = without_wrappers(normalize(unseen.for_showing(readable(prompt))))
    own: list[str] = []
    errors: list[str] = []
    pasted: list[str] = []
    in_fence = False
    in_diff = False
    for line in without_our_lines(prompt.splitlines()):
        if line.lstrip().startswith("```"):
            in_fence = not in_fence
            continue
        if line.startswith("@@"):
            in_diff = True
        elif not line.startswith((" ", "+", "-", "\\")):
            in_diff = False
        if not (in_fence or in_diff or _looks_pasted(line)):
            own.append(line)
        elif len(errors) < _MAX_ERROR_LINES and not in_diff and failures.is_reported(line):
            errors.append(line)
        else:
            pasted.append(line)
    if len(pasted) < _MIN_PASTED_LINES:
        return [("\n".join(own + errors + pasted), OWN)]
    return [("\n".join(own + errors), OWN), ("\n".join(pasted), PASTED)]


def is_output(line: str) -> bool:
    """Say whether the line starts as one of a log, a trace, a diff or a program does."""
    if line.startswith(("    ", "\t")) or line.lstrip().startswith(_PASTE_STARTS):
        return True
    head = line[:_LOG_HEAD]
    if any(level in head for level in _LOG_LEVELS):
        return True
    has_time_of_day = head.count(":") >= 2 and sum(map(str.isdigit, head)) >= 6
    return has_time_of_day


def _looks_pasted(line: str) -> bool:
    if is_output(line):
        return True
    is_code = len(line.translate(_CODE_CHARACTERS)) < _PROSE_SHARE * len(line)
    return is_code and not line.rstrip().endswith("?")


def without_wrappers(prompt: str) -> str:
    """Remove the blocks in which hosts wrap injected text."""
    for tag in _WRAPPERS:
        first, *blocks = prompt.split(f"<{tag}>")
        prompt = first + "".join([block.rpartition(f"</{tag}>")[2] for block in blocks])
    return prompt


def without_our_lines(lines: list[str]) -> list[str]:
    """Blank what we once injected: an opening line, and the list below it."""
    kept = []
    in_list = False
    among_hits = False  # copying may have put blank or wrapped lines between them
    for line in lines:
        bare = line.lstrip("> ")
        before, prefix, after = line.partition(openings.PREFIX)
        if prefix and _is_opening(prefix + after):
            in_list = True
            among_hits = True
            kept.append(before)
        elif (in_list and bare.startswith("- ")) or (among_hits and _is_hit_line(bare)):
            kept.append("")
        else:
            in_list = False
            if bare and not line[0].isspace():
                among_hits = False
            kept.append(line)
    return kept


def _is_opening(line: str) -> bool:
    """Compare the line with the first sentence of each template that we inject."""
    for opening in openings.ALL:
        for template in (opening.en, opening.de):
            sentence = template.partition(". ")[0]
            start = sentence.partition("{")[0]
            end = sentence.rpartition("}")[2]
            if line.startswith(start) and end in line:
                return True
    return False


def _is_hit_line(line: str) -> bool:
    path, _, rest = line.partition(".md:")
    if not path.startswith("- ") or len(path) >= _MAX_HIT_PATH:
        return False
    line_number = rest.partition(" ")[0]
    return line_number.isdigit() and len(rest) >= _MIN_HIT_TEXT
