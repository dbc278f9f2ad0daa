"""The layout of hosts whose hooks are JavaScript: one script of ours, which starts the hooks.

The script has four parts: a header with a checksum, the table `HOOKS`, `shim.js`, and the host's
own part, which passes its events to `callHook`.
"""

import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path

from radar_hooks.core.decoding import decode
from radar_hooks.core.errors import Refused
from radar_hooks.core.fastjson import Json
from radar_hooks.hosts import command
from radar_hooks.hosts.settings import interpreters
from radar_hooks.hosts.settings.layout import InstalledHooks, Layout, tool_pattern
from radar_hooks.hosts.settings.settings_file import Change, read_bytes
from radar_hooks.hosts.spec import HostSpec

# Installed scripts begin like this, so every later release must recognise it.
_MARK = "// `radar-hooks install` wrote this file, and replaces it."
_TABLE = re.compile(r"^const HOOKS = (\{$.*?^\});$", re.MULTILINE | re.DOTALL)
_SHARED_PART = Path(__file__).with_name("shim.js")
_Commands = dict[str, list[list[str]]]  # by event, one for each machine


@dataclass(frozen=True, kw_only=True)
class ShimLayout(Layout):
    """The host's `hooks_file` is our script, whose name must end in `.js`."""

    own_part: Path

    def register(self, host: HostSpec) -> list[Change]:
        settings = self._open(host.mcp_file)
        self.servers.add(settings)
        return [*self._write_script(host), *settings.changes()]

    def unregister(self, host: HostSpec, path: Path) -> list[Change]:
        if path.suffix != ".js":
            settings = self._open(path)
            self.servers.remove(settings)
            return settings.changes()
        before = read_bytes(path)
        text = _text(before)
        if not _is_ours(text):
            return []
        others = _commands(text, of_others=True)
        after = self._script(host, others).encode() if others else None
        if others and not _commands(text):
            return []
        return [Change(path, before, after, is_worth_a_backup=_is_edited(text))]

    def installed_hooks(self, host: HostSpec) -> InstalledHooks:
        found = read_bytes(host.hooks_file)
        if found is None:
            return InstalledHooks(problems=["it is missing"])
        text = _text(found)
        if not _is_ours(text):
            return InstalledHooks(problems=["it is not our script"])
        installed = InstalledHooks({event: own[0] for event, own in _commands(text).items()})
        if not _is_utf8(found):
            installed.problems.append("it is not saved as UTF-8")
        if _is_edited(text):
            installed.problems.append("it was edited")
        elif not text.endswith(self._code()) or self._has_other_tools(host, text):
            installed.problems.append("another release of radar-hooks wrote it")
        for event in host.wire.events:
            if event not in installed.commands:
                installed.problems.append(f"{event} is not registered")
        return installed

    def _has_other_tools(self, host: HostSpec, text: str) -> bool:
        patterns = [
            tool_pattern(host.wire, kind, self.our_tools)
            for kind in ("pre-tool", "post-tool")
            if host.event(kind)
        ]
        return any(json.dumps(pattern) not in text for pattern in patterns)

    def _script(self, host: HostSpec, commands: _Commands) -> str:
        events = [event for event in host.wire.events if event in commands]
        table = {event: self._hook(host, event, commands[event]) for event in events}
        body = f"const HOOKS = {json.dumps(table, indent=2)};\n\n{self._code()}"
        return f"{_header(body)}\n{body}"

    def _write_script(self, host: HostSpec) -> list[Change]:
        path = host.hooks_file
        before = read_bytes(path)
        text = _text(before)
        if text.strip() and not _is_ours(text):
            raise Refused(
                f"cannot use {path}: it is not our script",
                "Rename that file, then run the command again. It was not changed.",
            )
        commands = _commands(text, of_others=True)
        for event in host.wire.events:
            commands.setdefault(event, []).append(command.hook(host.name, event))
        after = self._script(host, commands).encode()
        if before == after:
            return []
        return [Change(path, before, after, is_worth_a_backup=_is_edited(text))]

    def _hook(self, host: HostSpec, event: str, commands: list[list[str]]) -> Json:
        wire = host.wire
        kind = wire.events[event]
        first, *alternatives = sorted(commands)  # so that every machine writes the same text
        hook: Json = {
            "command": first,
            "timeoutMs": command.timeout_seconds(kind) * 1000,
        }
        if alternatives:
            hook["alternatives"] = alternatives
        tools = tool_pattern(wire, kind, self.our_tools)
        if tools:
            hook["tools"] = tools
        return hook

    def _code(self) -> str:
        parts = [path.read_text(encoding="utf-8") for path in (_SHARED_PART, self.own_part)]
        return "\n".join(parts)


def _text(data: bytes | None) -> str:
    """Git may have changed the line ends, and an editor may have added a byte order mark."""
    try:
        return decode(data or b"").raw.replace("\r\n", "\n")
    except ValueError:
        return (data or b"").decode(errors="replace")


def _is_utf8(data: bytes) -> bool:
    try:
        return decode(data).encoding == "utf-8"
    except ValueError:
        return False


def _header(body: str) -> str:
    return f"{_MARK} Checksum: {hashlib.sha256(body.encode(errors='replace')).hexdigest()[:16]}"


def _is_ours(text: str) -> bool:
    """The person may have put lines above the header."""
    return any(line.startswith(_MARK) for line in text.splitlines())


def _is_edited(text: str) -> bool:
    header, _, body = text.partition("\n")
    return header != _header(body)


def _commands(text: str, of_others: bool = False) -> _Commands:
    """Return this machine's commands, or those of the others that share the script."""
    found = _TABLE.search(text)
    if not found:
        return {}
    try:
        table = json.loads(found[1])
    except (ValueError, RecursionError):
        return {}
    commands: _Commands = {}
    for event, hook in table.items():
        for argv in _listed(hook):
            if interpreters.is_another_machines(argv) == of_others:
                commands.setdefault(event, []).append(argv)
    return commands


def _listed(hook: object) -> list[list[str]]:
    if not isinstance(hook, dict):
        return []
    listed = [hook.get("command")]
    if isinstance(hook.get("alternatives"), list):
        listed += hook["alternatives"]
    return [[str(word) for word in argv] for argv in listed if isinstance(argv, list) and argv]
