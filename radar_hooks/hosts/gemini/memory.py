"""Where Gemini CLI keeps what its agent remembers."""

from collections.abc import Iterator
from pathlib import Path

from radar_hooks.hosts.past import MemoryFile, children, files_below, folder_name


def files(folder: Path) -> Iterator[MemoryFile]:
    for project in children(folder / "tmp"):
        drafts = project / "memory" / "skills"  # nobody has approved these yet
        for path in files_below(project / "memory", ".md"):
            if not path.is_relative_to(drafts):
                yield MemoryFile(path, _project_name(project))
    # Older clients add their memories to the person's own instructions.
    instructions = folder / "GEMINI.md"
    if instructions.is_file():
        yield MemoryFile(instructions, section="Gemini Added Memories")


def _project_name(project: Path) -> str:
    try:
        root = (project / ".project_root").read_text(encoding="utf-8", errors="replace")
    except OSError:
        return project.name
    return folder_name(root) or project.name
