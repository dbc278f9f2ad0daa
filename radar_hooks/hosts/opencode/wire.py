"""OpenCode's events and tools, as `plugin.js` passes them on. This is on the prompt path."""

from __future__ import annotations

import os

from radar_hooks.hosts import patches
from radar_hooks.hosts.opencode import places
from radar_hooks.hosts.transcript import object_field, objects_field, text_field
from radar_hooks.hosts.wire import Wire, ending_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.core.fastjson import Json
    from radar_hooks.hosts.records import Ending, HookEvent

_NO_OUTPUT = "(no output)"


class OpenCodeWire(Wire):
    instruction_files = (("AGENTS.md", "CLAUDE.md"),)
    read_tools = ("read",)
    read_arguments = ("filePath",)
    write_tools: tuple[str, ...] = ("write", "edit", "multiedit", "apply_patch")
    shell_tools: tuple[str, ...] = ("bash",)

    def __init__(self, program: str) -> None:
        """A fork names its folders and variables after its own program."""
        super().__init__(
            {
                "chat.message": "prompt",
                "session.start": "start",
                "subagent.start": "subagent",
                "tool.execute.before": "pre-tool",
                "tool.execute.after": "post-tool",
                "session.compacted": "compact",
                "session.idle": "compact",
                "dispose": "end",
            }
        )
        self._program = program
        # Forks also set OPENCODE, so that would not tell them apart.
        self.shell_variables = (places.variable(program, "PID"),)

    def parse(self, payload: object) -> HookEvent:
        event = super().parse(payload)
        if event["agent"]:
            event["task"] = event["prompt"]
            event["prompt"] = ""  # no person wrote it
        if event["conversation"]:
            database = places.database(self._program)
            event["transcript"] = places.address(database, event["conversation"])
        return event

    def prompt(self, payload: Json) -> str:
        texts = [typed_text(part) for part in objects_field(payload, "parts")]
        return "\n".join(text for text in texts if text)

    def working_folder(self, cwd: str, arguments: dict[str, str]) -> str:
        if arguments.get("workdir") and "command" in arguments:
            return os.path.join(cwd, arguments["workdir"])
        return cwd

    def written_paths(self, tool: str, arguments: dict[str, str]) -> list[str]:
        if tool not in self.write_tools:
            return []
        return edited_files(arguments)

    def shell_result(self, payload: Json) -> tuple[Ending, str]:
        return result_of(object_field(payload, "tool_response"))

    def really_compacts(self, trigger: str) -> bool:
        """A session has no end but the client's, so each pause is a chance for a checkpoint."""
        return trigger != "idle"

    def payload(
        self,
        event: str,
        conversation: str,
        cwd: str,
        prompt: str = "",
        source: str = "",
        command: str = "",
    ) -> Json:
        payload = super().payload(event, conversation, cwd, source=source, command=command)
        if prompt:
            payload["parts"] = [{"type": "text", "text": prompt}]
        return payload


def typed_text(part: Json) -> str:
    """Return a part's text, unless the client or a plugin has added it."""
    if part.get("type") != "text" or part.get("synthetic") or part.get("ignored"):
        return ""
    text = text_field(part, "text")
    inside = text[1:-1]
    # `run` puts quotation marks around an argument that has a space.
    if text == f'"{inside}"' and " " in inside and '"' not in inside.replace('\\"', ""):
        return inside.replace('\\"', '"')
    return text


def edited_files(arguments: Json) -> list[str]:
    if text_field(arguments, "filePath"):
        return [arguments["filePath"]]
    return patches.paths(text_field(arguments, "patchText"))


def result_of(result: Json) -> tuple[Ending, str]:
    """A command that was cancelled or ran out of time has no exit code."""
    exit_code = object_field(result, "metadata").get("exit")
    if not isinstance(exit_code, int):
        return "unknown", ""
    output = text_field(result, "output")
    if output == _NO_OUTPUT:
        output = ""
    return ending_of(exit_code), output


WIRE = OpenCodeWire("opencode")
