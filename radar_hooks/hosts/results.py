"""What a hook's handler returns. Hooks import this for the type checker only."""

from typing import NotRequired

from radar_hooks.hosts.records import HookReply


class HookResult(HookReply):
    """The reply for the host, and what this machine keeps about the run."""

    outcome: str  # a word for the outcome log
    error: NotRequired[str]
    hits: NotRequired[int]
    mode: NotRequired[str]
    fallback: NotRequired[str]
    meaning: NotRequired[str]  # the outcome of recall by meaning alone
    # These are stored only once the reply has really been printed.
    seen: NotRequired[tuple[str, str, str]]  # the arguments of `updates.apply`
    conversation: NotRequired[str]
    shown: NotRequired[list[str]]
    vaults: NotRequired[dict[str, "HookResult"]]  # with several, each one's own result by folder
