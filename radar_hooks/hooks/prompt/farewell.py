"""The answer to a farewell while work is open: one line that asks for a checkpoint."""

import time

from radar_hooks.core.errors import Unreachable
from radar_hooks.core.git import worktrees
from radar_hooks.core.git.git import git
from radar_hooks.core.texts import projects as texts
from radar_hooks.handover.projects import registry
from radar_hooks.handover.projects.collectors import next_step
from radar_hooks.hooks import seen
from radar_hooks.vault.context import Context

_SHARE_OF_GIT = 1 / 3  # of the time that is left


def lines(context: Context, history: seen.History, asked: str, deadline: float) -> list[str]:
    top = worktrees.top_of(context.folder)
    if not top and not registry.around(context.config, context.folder):
        return []  # there is no project to make a checkpoint of
    answer = history.read_tail(seen.time_to_give_up(deadline), asked).answer
    if not next_step.stated_in(answer) and not (top and _has_unshared_work(top, deadline)):
        return []
    history.stored["asked_for_checkpoint"] = True
    return [texts.FAREWELL.say(context.vault.settings["language"])]


def _has_unshared_work(top: str, deadline: float) -> bool:
    def ask(*words: str) -> bool:
        return bool(git(top, *words, patience=(deadline - time.time()) * _SHARE_OF_GIT))

    try:
        if ask("status", "--porcelain"):
            return True
        is_pushed_somewhere = ask("rev-list", "-1", "--remotes")
        return is_pushed_somewhere and ask("rev-list", "-1", "HEAD", "--not", "--remotes", "--")
    except Unreachable:
        return True  # a needless checkpoint costs less than a missing one
