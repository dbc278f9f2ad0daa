"""Pi's events and tools, as `extension.js` passes them on. This module is on the prompt path."""

from __future__ import annotations

import sys

from radar_hooks.hosts.wire import Wire, ending_named

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.core.fastjson import Json
    from radar_hooks.hosts.records import Ending

_EXIT = "Command exited with code "
_ODD_SPACES = dict.fromkeys([0xA0, *range(0x2000, 0x200B), 0x202F, 0x205F, 0x3000], " ")


class PiWire(Wire):
    instruction_files = (("AGENTS.md", "CLAUDE.md"),)
    read_tools = ("read",)
    read_arguments = ("path",)
    write_tools = ("write", "edit")
    shell_tools = ("bash", "powershell")
    # The first is missing from a shell tool that an extension has replaced, and the second where
    # Pi is embedded in another program.
    shell_variables = ("PI_SESSION_ID", "PI_CODING_AGENT")

    def prompt(self, payload: Json) -> str:
        return without_skill(super().prompt(payload))

    def shell_result(self, payload: Json) -> tuple[Ending, str]:
        response = payload.get("tool_response")
        if not isinstance(response, dict):
            return "unknown", ""
        return command_result(response)

    def read_paths(self, tool: str, arguments: dict[str, str]) -> list[str]:
        return [file_path(given) for given in super().read_paths(tool, arguments)]

    def written_paths(self, tool: str, arguments: dict[str, str]) -> list[str]:
        if tool in self.write_tools and "path" in arguments:
            given = arguments["path"]
            # Pi 1.11 keeps a leading `@` and odd spaces, and the payload names no version.
            return list(dict.fromkeys([file_path(given), _local_path(given)]))
        return []

    def is_powershell(self, tool: str) -> bool:
        return tool == "powershell"  # `bash` is Git Bash on Windows


def without_skill(prompt: str) -> str:
    """Pi replaces `/skill:NAME` with the whole skill, which the person's own words follow."""
    if not prompt.startswith('<skill name="'):
        return prompt
    _, closing, words = prompt.partition("\n</skill>")
    if not closing:
        return prompt
    return words.strip()


def command_result(result: Json) -> tuple[Ending, str]:
    """Read a shell tool's result. Its first block is Pi's, and extensions add the others."""
    try:
        output = result["content"][0]["text"]
    except (LookupError, TypeError):
        return "unknown", ""
    if not isinstance(output, str):
        return "unknown", ""
    ending: Ending = "succeeded"
    if result.get("isError"):
        output, _, status = output.rpartition("\n\n")
        if not status.startswith(_EXIT):
            return "unknown", ""  # it was blocked, aborted or timed out
        ending = ending_named(status.removeprefix(_EXIT))
    before, _, notice = output.rpartition("\n\n")
    if notice.startswith("[Showing ") and notice.endswith("]"):
        output = before
    if output == "(no output)":
        output = ""
    return ending, output


def file_path(given: str, windows: bool = sys.platform == "win32") -> str:
    """Return the path that Pi's file tools make of it, as in Pi's `normalizePath`."""
    return _local_path(given.translate(_ODD_SPACES).removeprefix("@"), windows)


def _local_path(path: str, windows: bool = sys.platform == "win32") -> str:
    if path.startswith("file://"):
        return _path_of_url(path, windows)
    if windows:
        return _with_drive_letter(path)
    return path


def _path_of_url(url: str, windows: bool) -> str:
    from urllib.parse import unquote, urlsplit

    parts = urlsplit(url)
    path = unquote(parts.path)
    if parts.netloc not in ("", "localhost"):
        return f"//{parts.netloc}{path}"
    if windows:
        return path.removeprefix("/")
    return path


def _with_drive_letter(path: str) -> str:
    for prefix in ("/mnt/", "/cygdrive/", "/"):
        if path.lower().startswith(prefix) and "\\" not in path:
            drive, _, rest = path[len(prefix) :].partition("/")
            if len(drive) == 1 and drive.isascii() and drive.isalpha():
                return f"{drive.upper()}:/{rest}"
    return path


WIRE = PiWire(
    events={
        "before_agent_start": "prompt",
        "input": "prompt",
        "session_start": "start",
        "session_before_compact": "compact",
        "session_compact": "start",
        "session_tree": "compact",  # the model loses what was shown on the branch that was left
        "session_shutdown": "end",
        "tool_call": "pre-tool",
        "tool_result": "post-tool",
    }
)
