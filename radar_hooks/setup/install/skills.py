"""The skills that a host gets as files of its own."""

from pathlib import Path

import radar_hooks
from radar_hooks.hosts.settings.grants import Entry
from radar_hooks.hosts.spec import HostSpec

# `setup` is left out, since it only serves the plugin.
NAMES = ("correct", "digest", "hand-over", "remember", "where-was-i")


def entries(host: HostSpec) -> list[Entry]:
    found = []
    for name in NAMES:
        text = (_source() / name / "SKILL.md").read_text("utf-8")
        own_name = f"radar-{name}" if name in host.own_commands else name
        text = text.replace(f"name: {name}\n", f"name: {own_name}\n", 1)
        path = host.skills_folder / own_name / "SKILL.md"
        found.append(Entry(form="file", path=str(path), text=text, purpose="skill"))
    return found


def _source() -> Path:
    """A wheel has them in the package. A checkout has them beside it, where the plugin looks."""
    package = Path(radar_hooks.__file__).parent
    if (package / "skills").is_dir():
        return package / "skills"
    return package.parent / "skills"
