"""Gemini CLI's events and tools. This module is on the prompt path."""

from __future__ import annotations

from radar_hooks.hosts.wire import Wire, ending_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.core.fastjson import Json
    from radar_hooks.hosts.records import Ending


class GeminiWire(Wire):
    instruction_files = (("GEMINI.md",),)
    instructions_import = True
    read_tools = ("read_file",)
    read_arguments = ("file_path", "absolute_path")
    write_tools = ("write_file", "replace")
    shell_tools = ("run_shell_command",)
    folder_argument = "dir_path"
    actor_name = "gemini-cli"
    added_tool_arguments = ("wait_for_previous",)
    shell_variables = ("GEMINI_CLI",)

    def shell_result(self, payload: Json) -> tuple[Ending, str]:
        """Labelled lines follow the output. `Exit Code` is among them only if it is not 0."""
        response = payload.get("tool_response")
        if not isinstance(response, dict) or not isinstance(response.get("llmContent"), str):
            return "unknown", ""
        content = response["llmContent"].removeprefix("<untrusted_context>\n")
        content = content.removesuffix("\n</untrusted_context>")
        if not content.startswith("Output: "):
            return "unknown", ""  # it was cancelled, or moved to the background
        output = content.removeprefix("Output: ")
        fields = {}
        for label in ("Process Group PGID", "Background PIDs", "Signal", "Exit Code"):
            before, _, last_line = output.rpartition("\n")
            if last_line.startswith(f"{label}: "):
                fields[label] = last_line.removeprefix(f"{label}: ")
                output = before
        if "Signal" in fields and "Exit Code" not in fields:
            return "unknown", ""
        if output == "(empty)":
            output = ""
        try:
            return ending_of(int(fields.get("Exit Code", "0"))), output
        except ValueError:
            return "succeeded", output  # that line was the command's own

    def really_compacts(self, trigger: str) -> bool:
        """The automatic event comes before every model call, and before Gemini has decided."""
        return trigger == "manual"

    def denial(self, event: str, reason: str) -> Json:
        return {"decision": "deny", "reason": reason}

    def denial_reason(self, output: Json) -> str:
        return str(output.get("reason"))


WIRE = GeminiWire(
    events={
        "BeforeAgent": "prompt",
        "SessionStart": "start",
        "PreCompress": "compact",
        "SessionEnd": "end",
        "BeforeTool": "pre-tool",
        "AfterTool": "post-tool",
    }
)
