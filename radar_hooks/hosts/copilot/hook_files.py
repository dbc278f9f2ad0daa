"""The files from which Copilot CLI takes hooks, in the order in which it runs them."""

from pathlib import Path

from radar_hooks.core.fastjson import Json
from radar_hooks.core.git import worktrees
from radar_hooks.hosts.spec import HostSpec
from radar_hooks.hosts.transcript import object_field, objects_field

_PROJECT_SETTINGS = (
    ".claude/settings.json",
    ".claude/settings.local.json",
    ".github/copilot/settings.json",
    ".github/copilot/settings.local.json",
)


def project_of(cwd: Path) -> Path:
    return Path(worktrees.top_of(str(cwd)) or cwd)


def user_settings(host: HostSpec) -> Path:
    return host.folder / "settings.json"


def project_settings(project: Path) -> list[Path]:
    return [project / name for name in _PROJECT_SETTINGS]


def in_order(host: HostSpec, project: Path) -> list[Path]:
    return [
        *_in_folder(host.hooks_file.parent),
        user_settings(host),
        *_in_folder(project / ".github" / "hooks"),
        *project_settings(project),
    ]


def handlers(settings: Json, event: str) -> list[Json]:
    """Copilot takes handlers both bare and in groups."""
    found = []
    for entry in objects_field(object_field(settings, "hooks"), event):
        if "hooks" in entry:
            found += objects_field(entry, "hooks")
        else:
            found.append(entry)
    return found


def _in_folder(folder: Path) -> list[Path]:
    """The real client goes from the last name to the first, and then into the subfolders."""
    files = sorted(folder.rglob("*.json"), key=str, reverse=True)
    return sorted(files, key=lambda path: len(path.parts))
