"""Copilot CLI's events and tools. This module is on the prompt path."""

from __future__ import annotations

import os

from radar_hooks.core import fastjson
from radar_hooks.hosts import patches
from radar_hooks.hosts.copilot.vs_code import VsCodeWire
from radar_hooks.hosts.wire import USUAL_EVENTS, Wire, ending_of, one_object

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.core.fastjson import Json
    from radar_hooks.hosts.records import Ending, HookEvent, HookReply

FOLDER_NAME = ".copilot"
FOLDER_VARIABLE = "COPILOT_HOME"
SESSIONS = "session-state"
TRANSCRIPT = "events.jsonl"

_SAVED_NAME = "-copilot-tool-output-"
_SAVED_TAIL_BYTES = 20_000


class CopilotWire(Wire):
    instruction_files = (
        (".github/copilot-instructions.md",),
        ("AGENTS.md",),
        ("CLAUDE.md",),
        ("GEMINI.md",),
    )
    read_tools = ("Read",)
    read_arguments = ("path",)
    # `Edit` also stands for its patch tool, and `Bash` for its PowerShell tool.
    write_tools = ("Write", "Edit")
    shell_tools = ("Bash",)
    actor_name = "copilot-cli"
    shell_variables = ("COPILOT_CLI", "COPILOT_AGENT_SESSION_ID")

    def of_sender(self, data: bytes) -> Wire:
        vs_code = VsCodeWire(self.events)
        if vs_code.has_sent(data):
            return vs_code
        return self

    def parse(self, payload: object) -> HookEvent:
        event = super().parse(payload)
        if event["agent"]:
            event["task"] = event["prompt"]
            event["prompt"] = ""  # no person wrote it
        elif not event["transcript"]:
            event["transcript"] = _transcript(event["conversation"])
        return event

    def tool_arguments(self, payload: Json) -> dict[str, str]:
        given = payload.get("tool_input")
        if isinstance(given, str):  # the patch tool takes bare text
            return {"input": given}
        return super().tool_arguments(payload)

    def read_paths(self, tool: str, arguments: dict[str, str]) -> list[str]:
        if self._only_views(tool, arguments):
            tool = "Read"
        return super().read_paths(tool, arguments)

    def _only_views(self, tool: str, arguments: dict[str, str]) -> bool:
        """Some models get one tool to read and to edit."""
        return tool in self.write_tools and arguments.get("command") == "view"

    def written_paths(self, tool: str, arguments: dict[str, str]) -> list[str]:
        if tool in self.shell_tools:
            return patches.paths_in_command(arguments.get("command", ""))
        if tool not in self.write_tools:
            return []
        if "path" not in arguments:
            return patches.paths(arguments.get("input") or arguments.get("patch", ""))
        if self._only_views(tool, arguments):
            return []
        return [arguments["path"]]

    def shell_result(self, payload: Json) -> tuple[Ending, str]:
        result = payload.get("tool_result")
        if not isinstance(result, dict) or not isinstance(result.get("text_result_for_llm"), str):
            return "unknown", ""
        exit_code, output = _split_exit_code(result["text_result_for_llm"])
        if exit_code is None:
            return "unknown", ""
        ending = ending_of(exit_code)
        if ending == "failed":
            output = _saved_output(output) or output
        return ending, output

    def render(self, event: str, reply: HookReply) -> str:
        """Text for the person goes into a progress line, which Copilot takes out before parsing."""
        lines = []
        if reply.get("message"):
            lines.append(fastjson.dumps({"type": "progress", "message": reply["message"]}))
        output: Json = {}
        if reply.get("deny"):
            output.update(self.denial(event, reply["deny"]))
        if reply.get("context"):
            output["additionalContext"] = reply["context"]
        if output:
            lines.append(fastjson.dumps(output))
        return "\n".join(lines)

    def denial(self, event: str, reason: str) -> Json:
        return {"permissionDecision": "deny", "permissionDecisionReason": reason}

    def denial_reason(self, output: Json) -> str:
        return str(output.get("permissionDecisionReason"))

    def read_context(self, event: str, printed: str) -> str:
        lines = [line for line in printed.split("\n") if not _is_progress(line)]
        if not lines:
            return ""
        context = one_object("\n".join(lines)).get("additionalContext")
        if not isinstance(context, str):
            raise ValueError("the hook's JSON has no additionalContext, so it is dropped")
        return context


def _split_exit_code(result: str) -> tuple[int | None, str]:
    """The last line is `<shellId: 0 completed with exit code 3>`, unless the command still runs."""
    output, _, last_line = result.rstrip().rpartition("\n")
    if not last_line.startswith("<") or not last_line.endswith(">"):
        return None, ""
    try:
        return int(last_line[:-1].rpartition(" with exit code ")[2]), output
    except ValueError:
        return None, ""


def _saved_output(preview: str) -> str:
    """Of a long output the payload has only the start, and the error is usually at the end."""
    path = preview.partition("\n")[0].partition(" Saved to: ")[2].strip()
    if _SAVED_NAME not in os.path.basename(path) or not os.path.isfile(path):
        return ""
    try:
        with open(path, "rb") as file:
            file.seek(max(0, os.fstat(file.fileno()).st_size - _SAVED_TAIL_BYTES))
            saved = file.read().decode(errors="replace")
    except OSError:
        return ""
    return _split_exit_code(saved)[1] or saved


def _transcript(conversation: str) -> str:
    """Few events name the file, but its place follows from the session."""
    if not conversation.replace("-", "").isalnum():
        return ""
    folder = os.environ.get(FOLDER_VARIABLE) or os.path.join("~", FOLDER_NAME)
    folder = os.path.abspath(os.path.expanduser(folder))
    return os.path.join(folder, SESSIONS, conversation, TRANSCRIPT)


def _is_progress(line: str) -> bool:
    try:
        return one_object(line).get("type") == "progress"
    except ValueError:
        return False


WIRE = CopilotWire(USUAL_EVENTS)
