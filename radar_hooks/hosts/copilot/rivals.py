"""Of all prompt hooks that add text, Copilot CLI keeps only the last. Find the others."""

from collections.abc import Iterator
from pathlib import Path

from radar_hooks.core.check import Check
from radar_hooks.core.fastjson import Json
from radar_hooks.hosts import command
from radar_hooks.hosts.copilot import hook_files
from radar_hooks.hosts.settings.settings_file import lenient_values
from radar_hooks.hosts.spec import HostSpec

_NAME = "copilot prompt hooks"
_PROMPT_EVENTS = ("userPromptSubmitted", "UserPromptSubmit")
_COMMAND_KEYS = ("command", "bash", "powershell", "exec")
_SCRIPT_BYTES = 200_000


def check(host: HostSpec, project: Path) -> Iterator[Check]:
    """A hook that adds no text does no harm, so only one that visibly does is a failure."""
    move = (
        f"Move it to {host.hooks_file.with_name('z.json')}, which runs before ours, "
        "or have it add its text at SessionStart."
    )
    found = []
    ours_has_run = False
    for path, handler in _prompt_handlers(host, project):
        if command.MARK in str(handler):
            ours_has_run |= path == host.hooks_file
        elif not ours_has_run:
            detail = f"a prompt hook in {path} runs before ours, and recall replaces its text"
            found.append(Check(_NAME, True, detail))
        elif _adds_text(handler, project):
            detail = f"a prompt hook in {path} runs after ours, and its text replaces recall"
            found.append(Check(_NAME, False, detail, move))
        else:
            detail = f"a prompt hook in {path} runs after ours; if it adds text, recall is lost"
            found.append(Check(_NAME, True, detail, move))
    if ours_has_run:  # otherwise the check of the hooks reports that
        yield from found


def _prompt_handlers(host: HostSpec, project: Path) -> Iterator[tuple[Path, Json]]:
    for path in hook_files.in_order(host, project):
        settings = lenient_values(path)
        if settings.get("disableAllHooks") is True:
            continue
        for event in _PROMPT_EVENTS:
            for handler in hook_files.handlers(settings, event):
                yield path, handler


def _adds_text(handler: Json, project: Path) -> bool:
    """Look at the command and at the scripts that it names. Running it could have any effect."""
    words = [str(handler[key]) for key in _COMMAND_KEYS if key in handler]
    if isinstance(handler.get("args"), list):
        words += map(str, handler["args"])
    line = " ".join(words)
    folder = project / str(handler.get("cwd") or "")
    source = line + "".join(_script(folder, word.strip("'\";")) for word in line.split())
    # Copilot drops text in Claude Code's form.
    return "additionalContext" in source and "hookSpecificOutput" not in source


def _script(folder: Path, word: str) -> str:
    try:
        path = folder / Path(word.replace("$HOME", "~", 1)).expanduser()
        if not path.is_file():
            return ""
        with path.open("rb") as file:
            return file.read(_SCRIPT_BYTES).decode(errors="replace")
    except (OSError, ValueError, RuntimeError):  # the word is no path
        return ""
