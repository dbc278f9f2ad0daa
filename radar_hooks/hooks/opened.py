"""Which notes an agent's tool calls have opened. This never touches the vault."""

from __future__ import annotations

import os

from radar_hooks.core.store import usage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from radar_hooks.hooks.guard.arguments import Call
    from radar_hooks.hosts.reader import Call as ToolCall
    from radar_hooks.vault.context import Context

_PRINTERS = set("cat sed head tail less more bat batcat nl awk tac get-content gc type".split())
_MAX_COMMAND = 4000  # characters; a longer one writes a file and reads none
_MAX_COMMANDS = 40


class Finder:
    def __init__(self, context: Context, cwd: str, shown: Iterable[str]) -> None:
        self._context = context
        self._roots = [os.path.normpath(root) for root in (context.root, context.real_root)]
        self._cwd = cwd
        self._shown = list(shown)
        self._commands_left = _MAX_COMMANDS

    def notes(self, looks: Iterable[ToolCall]) -> list[str]:
        """Return paths within the vault. Whether such notes exist is not checked."""
        found = []
        for look in looks:
            cwd = os.path.join(self._cwd, look.cwd)
            if look.file:
                found.append(self._in_vault(os.path.join(cwd, os.path.expanduser(look.file))))
            if look.note:
                found.append(self._named(look.note))
            if look.command and self._may_open_note(look.command, cwd):
                found += self._printed_by(look, cwd)
        return [path for path in dict.fromkeys(found) if path]

    def _may_open_note(self, command: str, cwd: str) -> bool:
        """This spares most prompts the import of the shell parser."""
        if len(command) > _MAX_COMMAND or not self._commands_left:
            return False
        if "radar" in command and " read " in command:
            return True
        if ".md" not in command.lower():
            return False
        text = cwd + command.replace("\\ ", " ")
        return any(os.path.basename(root) in text for root in self._roots)

    def _printed_by(self, look: ToolCall, cwd: str) -> list[str]:
        from radar_hooks.hooks.guard import shell_script

        self._commands_left -= 1
        effects = shell_script.effects_of(look.command, cwd, dict(os.environ), look.powershell)
        found = []
        for call in effects.calls:
            if call.program in _PRINTERS:
                files = [call.path(word) for word in call.args]
                found += [self._in_vault(file) for file in files if file not in effects.written]
            else:
                found.append(self._named(_note_read_by(call)))
        return found

    def _in_vault(self, file: str) -> str:
        file = os.path.normpath(file)
        if not file.lower().endswith(".md") or "\0" in file:
            return ""
        for root in self._roots:
            folder = os.path.join(root, "")
            if os.path.normcase(file).startswith(os.path.normcase(folder)):
                return file[len(folder) :].replace(os.sep, "/")
        return ""

    def _named(self, name: str) -> str:
        """Return the note that `read` has found under this name, or else would find."""
        vault, name = self._context.but(root=self._context.installed_root).named(name)
        if not name or vault.vault_name != self._context.vault_name:
            return ""
        known = usage.note_named(self._roots[0], name)
        if known:
            return known
        if not name.lower().endswith(".md"):
            name += ".md"
        matching = {path for path in self._shown if f"/{path}".endswith(f"/{name}")}
        if len(matching) == 1:
            return matching.pop()
        return self._in_vault(os.path.join(self._roots[0], os.path.expanduser(name)))


def _note_read_by(call: Call) -> str:
    if call.program != "radar-hooks" and "radar_hooks" not in call.args[:3]:
        return ""
    words = [word for word in call.args if not word.startswith("-") and word != "radar_hooks"]
    if len(words) == 2 and words[0] == "read":
        return words[1]
    return ""
