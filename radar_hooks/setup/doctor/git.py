"""Whether git has brought the vault level with its remote."""

from dataclasses import asdict

from radar_hooks.core.check import Check
from radar_hooks.core.fastjson import Json
from radar_hooks.knowledge.git import standing
from radar_hooks.vault.context import Context


def check_sharing(context: Context) -> list[Json]:
    has_answered = standing.ask_remote(context)
    found = standing.findings(context)
    if found is None:
        return []
    checks = [Check("git", not one.is_fault, one.what, one.fix) for one in found]
    if not has_answered:
        fix = "Once online, check that `git fetch` works in the vault without a question."
        checks.append(Check("git", True, "the remote does not answer", fix))
    return [asdict(one) for one in checks or [Check("git", True, "level with its remote")]]
