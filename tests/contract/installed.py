"""What `install` and `schedule install` hand to hosts and schedulers."""

import json
import plistlib
import tomllib

from contract.outside import python_of

HOOK_FILES = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
}
JOBS = ("index", "sync", "janitor", "watchdog")


def hook_groups(machine, host):
    return json.loads((machine.home / HOOK_FILES[host]).read_bytes())["hooks"]


def mcp_servers(machine):
    claude = json.loads((machine.home / ".claude.json").read_bytes())
    codex = tomllib.loads((machine.home / ".codex/config.toml").read_text())
    gemini = json.loads((machine.home / ".gemini/settings.json").read_bytes())
    return {
        "claude": claude["mcpServers"]["radar"],
        "codex": codex["mcp_servers"]["radar"],
        "gemini": gemini["mcpServers"]["radar"],
    }


def host_commands(machine):
    """Whole handlers are kept, since Codex trusts a handler by its hash."""
    found = {}
    for host, server in mcp_servers(machine).items():
        found[f"{host} MCP server"] = [json.dumps([server["command"], *server["args"]])]
        for event, groups in hook_groups(machine, host).items():
            offers = found[f"{host} {event}"] = []
            for group in groups:
                offers += [json.dumps(handler, sort_keys=True) for handler in group["hooks"]]
                offers += [
                    f"matches {tool}" for tool in group.get("matcher", "everything").split("|")
                ]
    return _portable(machine, found)


def schedule_commands(machine):
    options = [word for job in JOBS for word in ("--job", job)]
    found = {}
    for scheduler in ("systemd", "launchd", "schtasks", "cron"):
        plan = machine.json(
            "schedule", "install", *options, "--digest", "--scheduler", scheduler, "--dry-run"
        )
        found[scheduler] = plan["steps"] + plan["cron"]
        for path, content in plan["files"].items():
            name = path.rpartition("/")[2]
            if name.endswith(".plist"):
                agent = plistlib.loads(content.encode())
                found[name] = [agent["Label"], json.dumps(agent["ProgramArguments"])]
            else:
                found[name] = [
                    line
                    for line in content.splitlines()
                    if line.startswith(("ExecStart", "OnCalendar"))
                ]
    return _portable(machine, found)


def _portable(machine, found):
    surface = {}
    for name, lines in found.items():
        lines = [
            line.replace(python_of(machine), "<PYTHON>").replace(str(machine.home), "<HOME>")
            for line in lines
        ]
        surface[name] = {"offers": lines, "requires": []}
    return surface
