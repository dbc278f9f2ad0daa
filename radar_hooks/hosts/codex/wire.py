"""Codex's events and tools. This module is on the prompt path."""

from __future__ import annotations

import os

from radar_hooks.core import fastjson
from radar_hooks.hosts import patches
from radar_hooks.hosts.wire import USUAL_EVENTS, Wire, ending_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.core.fastjson import Json
    from radar_hooks.hosts.records import Ending

# A command's record is among the last, but it holds the whole output, which can be long.
_TAIL_SIZES = (65_536, 4_000_000)


class CodexWire(Wire):
    instruction_files = (("AGENTS.override.md", "AGENTS.md"),)
    instruction_bytes = 32_768
    write_tools = ("apply_patch",)
    # A changed matcher would cancel Codex's trust in that hook. It adds what the pre-tool hook
    # says to the patch's result, so that one speaks instead.
    calls_after_edits = False
    shell_tools = ("Bash",)
    shell_variables = ("CODEX_THREAD_ID", "CODEX_SANDBOX", "CODEX_CI")
    shell_is_sandboxed = True

    def written_paths(self, tool: str, arguments: dict[str, str]) -> list[str]:
        patch = arguments.get("command", "")
        if tool in self.write_tools:
            return patches.paths(patch)
        return patches.paths_in_command(patch)

    def shell_result(self, payload: Json) -> tuple[Ending, str]:
        """The payload has the output, but only the transcript has the exit code."""
        output = payload.get("tool_response")
        transcript = payload.get("transcript_path")
        if not isinstance(output, str) or not isinstance(transcript, str):
            return "unknown", ""
        try:
            item = _execution(transcript, str(payload.get("tool_use_id")))
        except (OSError, ValueError):
            return "unknown", ""
        return ending_of_item(item), output


def ending_of_item(item: Json) -> Ending:
    exit_code = item.get("exit_code")
    if not isinstance(exit_code, int) or exit_code == -1:  # Codex's code for one that it ended
        return "unknown"
    return ending_of(exit_code)


def _execution(transcript: str, call: str) -> Json:
    """Return the transcript's item for a command that has ended, or an empty one."""
    quoted_call = fastjson.dumps(call).encode()
    with open(transcript, "rb") as file:
        size = os.fstat(file.fileno()).st_size
        for tail_size in _TAIL_SIZES:
            file.seek(max(0, size - tail_size))
            for line in reversed(file.read().split(b"\n")):
                if b'"CommandExecution"' not in line or quoted_call not in line:
                    continue
                try:
                    item: Json = fastjson.loads(line.decode(errors="replace"))["payload"]["item"]
                except (ValueError, KeyError, TypeError):
                    continue  # the tail begins inside this line
                if item.get("id") == call:
                    return item
    return {}


WIRE = CodexWire(USUAL_EVENTS)
