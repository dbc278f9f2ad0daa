"""Find the session's project, and its prepared lines. `briefing_sections` works them out."""

from __future__ import annotations

from radar_hooks.core.git import worktrees
from radar_hooks.handover.projects import known
from radar_hooks.hooks.briefing.briefing import SLOW_IMPORTS
from radar_hooks.hooks.briefing.prepared import Prepared

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.core.fastjson import Json
    from radar_hooks.handover.projects.project_notes import Relations
    from radar_hooks.handover.projects.records import LocalProject
    from radar_hooks.vault.context import Context


class ProjectSection:
    def __init__(self, context: Context, cwd: str, relations: Relations | None) -> None:
        self._vault = context.vault
        self._context = context
        self._project = known.around(context.config, cwd)
        self._folder = _folder(self._project, cwd)
        self._relations = relations

    def read(self, keep: bool) -> list[str]:
        if not self._folder:
            return []
        return list(self._prepared().get(self._work_out, keep)["lines"])

    def prepare(self) -> None:
        if self._folder:
            self._prepared().prepare(self._work_out)

    def _prepared(self) -> Prepared:
        project_id = self._project and self._project["id"]  # it may have become known since
        return Prepared(self._context, f"project {self._folder}", (self._relations, project_id))

    def _work_out(self, now: float) -> Json:
        with SLOW_IMPORTS:
            from radar_hooks.hooks.briefing.sections import section

        return {"lines": section(self._context, self._folder, self._relations, now)}


def folder_of(context: Context, cwd: str) -> str:
    """Return the folder of the project or the clone around `cwd`, if there is one."""
    return _folder(known.around(context.config, cwd), cwd)


def _folder(project: LocalProject | None, cwd: str) -> str:
    if project:
        return project["path"]
    if not cwd:
        return ""
    return worktrees.repository_of(cwd) or ""
