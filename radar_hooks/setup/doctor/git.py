"""Whether git has brought the vault level with its remote."""

from dataclasses import asdict

from radar_hooks.core.check import Check
from radar_hooks.core.fastjson import Json
from radar_hooks.knowledge.git import standing
from radar_hooks.vault.context import Context

_NETWORK_SECONDS = 10


def check_sharing(context: Context) -> list[Json]:
    found = standing.findings(context, _NETWORK_SECONDS)
    if found is None:
        return []
    checks = [Check("git", not one.is_fault, one.what, one.fix) for one in found]
    return [asdict(one) for one in checks or [Check("git", True, "level with its remote")]]
