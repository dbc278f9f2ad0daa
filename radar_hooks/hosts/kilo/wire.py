"""Kilo is a fork of OpenCode, and runs the same plugin. This module is on the prompt path."""

from radar_hooks.hosts.opencode.wire import OpenCodeWire


class KiloWire(OpenCodeWire):
    write_tools = (*OpenCodeWire.write_tools, "notebook_edit")
    shell_tools = (*OpenCodeWire.shell_tools, "background_process")

    def written_paths(self, tool: str, arguments: dict[str, str]) -> list[str]:
        if tool == "notebook_edit" and "path" in arguments:
            return [arguments["path"]]
        return super().written_paths(tool, arguments)


WIRE = KiloWire("kilo")
