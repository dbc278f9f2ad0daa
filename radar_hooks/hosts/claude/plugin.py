"""The Claude Code plugin, as far as the package must know of it."""

import sys
from pathlib import Path

from radar_hooks.base import local
from radar_hooks.hosts.spec import HOSTS


def pointer_path() -> str:
    """Names our interpreter for the plugin's shell script, which cannot read JSON."""
    return local.config_path("python")


def write_pointer() -> None:
    local.write_bytes(pointer_path(), Path(sys.executable).as_posix().encode() + b"\n")


def root() -> Path | None:
    """Its folder, if it is installed and enabled."""
    host = HOSTS["claude"]
    enabled = local.read_json(str(host.hooks_file)).get("enabledPlugins")
    installed = local.read_json(str(host.folder / "plugins" / "installed_plugins.json")).get(
        "plugins", {}
    )
    for name, on in enabled.items() if isinstance(enabled, dict) else ():
        if on is True and name.startswith("radar-hooks@"):
            return next((Path(entry["installPath"]) for entry in installed.get(name, ())), None)
    return None
