"""Gemini CLI's policy files.

Its `includeDirectories` would list ignored notes and allow writes, and `trust` covers every tool.
"""

import json

from radar_hooks.hosts.settings.grants import THROUGH_OUR_TOOL, Entry, Grants, Purpose, Wish
from radar_hooks.hosts.spec import HostSpec

_HEADER = "# `radar-hooks install` wrote this file. Once you change it, it is yours.\n"
_PRIORITY = 1  # so that the person's own rules win
_FILES: dict[Purpose, str] = {"read": "radar-hooks.toml", "write": "radar-hooks-writes.toml"}


def grants(host: HostSpec, wish: Wish) -> Grants:
    found = Grants(reading=THROUGH_OUR_TOOL)
    server = host.layout.server_name(host)
    for purpose, name in _FILES.items():
        rules = [_rule(server, tool) for tool, its in wish.tools().items() if its == purpose]
        if rules:
            path = str(host.folder / "policies" / name)
            text = "\n".join([_HEADER, *rules])
            found.entries.append(Entry(form="file", path=path, text=text, purpose=purpose))
    return found


def _rule(server: str, tool: str) -> str:
    return (
        "[[rule]]\n"
        f"mcpName = {json.dumps(server, ensure_ascii=False)}\n"
        f'toolName = "{tool}"\n'
        'decision = "allow"\n'
        f"priority = {_PRIORITY}\n"
    )
