"""Pi asks before no tool call. So there is nothing to allow, and an extension does the asking."""

import json
from pathlib import Path

from radar_hooks.hosts.settings.grants import REPLACING_TOOLS, Entry, Grants, Wish
from radar_hooks.hosts.spec import HostSpec

_CODE = Path(__file__).with_name("asking.js")
_FILE_NAME = "extensions/radar-hooks-ask.js"
_UNASKED_VARIABLE = "RADAR_PI_UNASKED"


def grants(host: HostSpec, wish: Wish) -> Grants:
    found = Grants(reading="directly, as it may any file")
    if wish.level != "write":
        found.remark = "It also runs the tools that only add text, and asks before the others"
        path = str(host.folder / _FILE_NAME)
        found.entries.append(Entry(form="file", path=path, text=_extension(host), purpose="ask"))
    return found


def headless_variables(host: HostSpec) -> dict[str, str]:
    return {_UNASKED_VARIABLE: "1"}


def _extension(host: HostSpec) -> str:
    server = host.spell_server(host.layout.server_name(host))
    tools = [f"mcp__{server}__{tool}" for tool in REPLACING_TOOLS]
    return (
        f"const TOOLS = {json.dumps(tools, indent=2)};\n"
        f"const UNASKED_VARIABLE = {json.dumps(_UNASKED_VARIABLE)};\n\n"
        f"{_CODE.read_text(encoding='utf-8')}"
    )
