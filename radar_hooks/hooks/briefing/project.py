"""Find the session's project, and its prepared lines. `briefing_sections` works them out."""

from __future__ import annotations

from radar_hooks.core.git import worktrees
from radar_hooks.handover.projects import registry
from radar_hooks.hooks.briefing.briefing import SLOW_IMPORTS
from radar_hooks.hooks.briefing.prepared import Prepared

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.core.fastjson import Json
    from radar_hooks.handover.projects.project_notes import Relations
    from radar_hooks.vault.context import Context


class ProjectSection:
    def __init__(self, context: Context, cwd: str, relations: Relations | None) -> None:
        self._vault = context.vault
        self._context = context
        self._folder = folder_of(context, cwd)
        self._relations = relations

    def read(self, keep: bool) -> list[str]:
        if not self._folder:
            return []
        return list(self._prepared().get(self._work_out, keep)["lines"])

    def prepare(self) -> None:
        if self._folder:
            self._prepared().prepare(self._work_out)

    def _prepared(self) -> Prepared:
        return Prepared(self._context, f"project {self._folder}", self._relations)

    def _work_out(self, now: float) -> Json:
        with SLOW_IMPORTS:
            from radar_hooks.hooks.briefing.sections import section

        return {"lines": section(self._context, self._folder, self._relations, now)}


def folder_of(context: Context, cwd: str) -> str:
    """Return the folder of the registered project or the clone around `cwd`, if there is one."""
    if not cwd:
        return ""
    project = registry.around(context.config, cwd)
    if project:
        return project["path"]
    return worktrees.top_of(cwd) or ""
