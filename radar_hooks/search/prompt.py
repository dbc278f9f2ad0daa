"""What of a prompt is worth searching for: the person's own sentences and error lines first, pasted text last."""

from __future__ import annotations

from radar_hooks.base.decoding import readable
from radar_hooks.search import analysis

MAX_CHARS = 40_000
LEAD = "radar-hooks: "  # starts everything that we inject; its further lines are list items
# How the first lines of recall, the briefing and a subagent's pointer go on, before and after the vault's path.
_OUR_OPENINGS = (
    ("notes in ", " that may bear on this."),
    ("Notizen in ", ", die dazu passen könnten."),
    ("the memory shared by all agents and machines ", ""),
    ("Das Gedächtnis aller Agenten und Rechner ", ""),
    ("shared Markdown notes are in ", ""),
    ("Gemeinsame Markdown-Notizen liegen in ", ""),
)
PASTED = 0.25
_WRAPPERS = ("hook_context", "system-reminder")
_TROUBLE = (
    "error",
    "exception",
    "fatal",
    "fail",
    "denied",
    "refused",
    "panic",
    "fehler",
    "cannot",
    "crit",
    "emerg",
)
_PASTE_STARTS = (
    "diff --git",
    "index ",
    "@@",
    "+",
    "--- ",
    "at ",
    'File "',
    "Traceback",
    "$ ",
    "<",
    "{",
    "}",
    "//",
)
_LEVELS = ("INFO", "DEBUG", "TRACE", "WARN", "NOTICE")
_CODE = dict.fromkeys(map(ord, "0123456789{}[]()<>=;:/\\_|$#"))


def is_machine_made(prompt: str) -> bool:
    return prompt.lstrip().startswith("<task-notification>")


def passages(prompt: str) -> list[tuple[str, float]]:
    """Stretches of the prompt, each with its weight, the weightiest first."""
    if len(prompt) > MAX_CHARS:
        prompt = prompt[: MAX_CHARS // 2] + "\n" + prompt[-MAX_CHARS // 2 :]
    lines = _without_ours(analysis.normalize(readable(prompt)))
    own: list[str] = []
    trouble: list[str] = []
    pasted: list[str] = []
    fenced = diff = False
    for line in lines:
        if line.lstrip().startswith("```"):
            fenced = not fenced
            continue
        diff = line.startswith("@@") or (diff and line[:1] in " +-\\" and bool(line))
        if not (fenced or diff or _looks_pasted(line)):
            own.append(line)
        elif len(trouble) < 3 and not diff and any(word in line.lower() for word in _TROUBLE):
            trouble.append(line)
        else:
            pasted.append(line)
    if len(pasted) < 3:  # a stray line of code is part of the question
        return [("\n".join(own + trouble + pasted), 1.0)]
    return [("\n".join(own + trouble), 1.0), ("\n".join(pasted), PASTED)]


def _looks_pasted(line: str) -> bool:
    if line.startswith(("    ", "\t")) or line.lstrip().startswith(_PASTE_STARTS):
        return True
    head = line[:32]
    if any(level in head for level in _LEVELS) or (
        head.count(":") >= 2 and sum(map(str.isdigit, head)) >= 6
    ):
        return True
    return len(line.translate(_CODE)) < 0.8 * len(line) and not line.rstrip().endswith("?")


def _without_ours(prompt: str) -> list[str]:
    for tag in _WRAPPERS:
        first, *blocks = prompt.split(f"<{tag}>")
        prompt = first + "".join([block.rpartition(f"</{tag}>")[2] for block in blocks])
    kept, inside, below = [], False, False
    for line in prompt.splitlines():
        bare = line.lstrip("> ")
        before, _, after = line.partition(LEAD)
        ours = any(after.startswith(start) and rest in after for start, rest in _OUR_OPENINGS)
        inside = ours or (inside and bare.startswith("- "))
        # Copying may put blank or wrapped lines between our hits. Elsewhere such a line is the person's own.
        below = inside or (below and (not bare or line[0].isspace() or _is_hit_line(bare)))
        kept.append(before if ours else "" if inside or (below and _is_hit_line(bare)) else line)
    return kept


def _is_hit_line(line: str) -> bool:
    path, _, rest = line.partition(".md:")
    return (
        path.startswith("- ")
        and len(path) < 200
        and rest.partition(" ")[0].isdigit()
        and len(rest) > 12
    )
