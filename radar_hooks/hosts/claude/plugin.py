"""The Claude Code plugin, as far as the package must know of it."""

import sys
from pathlib import Path

from radar_hooks.core.store import local
from radar_hooks.hosts import command
from radar_hooks.hosts.settings import interpreters
from radar_hooks.hosts.spec import HostSpec


class ClaudePlugin:
    removal_command = "claude plugin uninstall radar-hooks"

    def root(self, host: HostSpec) -> Path | None:
        enabled = local.read_json(str(host.hooks_file)).get("enabledPlugins")
        if not isinstance(enabled, dict):
            return None
        listing = local.read_json(str(host.folder / "plugins" / "installed_plugins.json"))
        for name, is_on in enabled.items():
            if is_on is True and name.startswith("radar-hooks@"):
                copies = listing.get("plugins", {}).get(name)
                if copies:
                    return Path(copies[0]["installPath"])
        return None

    def hook_commands(self, host: HostSpec, root: Path) -> dict[str, list[str]]:
        hooks = local.read_json(str(root / "hooks" / "hooks.json")).get("hooks", {})
        commands = {}
        for event in host.wire.events:
            line = "exit 1"  # so that an event which the plugin lacks fails its check
            if event in hooks:
                line = hooks[event][0]["hooks"][0]["command"]
            line = line.replace('"${CLAUDE_PLUGIN_ROOT}', f'{command.quote(str(root))}"')
            commands[event] = ["sh", "-c", line]
        return commands

    def connect(self) -> None:
        local.write_bytes(
            interpreters.pointer_path(), Path(sys.executable).as_posix().encode() + b"\n"
        )

    def disconnect(self) -> None:
        local.remove(interpreters.pointer_path())
