"""Gemini CLI's events and tools. This module is on the prompt path."""

import os

from radar_hooks.base.fastjson import Json
from radar_hooks.hosts.wire import Wire


class GeminiWire(Wire):
    write_tools = ("write_file", "replace")
    shell_tools = ("run_shell_command",)

    def working_folder(self, cwd: str, arguments: dict[str, str]) -> str:
        if arguments.get("dir_path"):
            return os.path.join(cwd, arguments["dir_path"])
        return cwd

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
