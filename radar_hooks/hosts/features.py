"""What works on a host. docs/reference/hosts.md and the tests with real clients follow this."""

from __future__ import annotations

import importlib.util
from typing import TYPE_CHECKING, Literal, get_args

from radar_hooks import hosts

if TYPE_CHECKING:
    from radar_hooks.hosts.spec import HostSpec

Feature = Literal[
    "recall",
    "follow-up",  # recall knows what the conversation was about
    "briefing",
    "subagents",
    "failed command",
    "hold",
    "file's note",
    "standing rule",
    "reminder",
    "guard",
    "check after write",
    "checkpoint",
    "signature",  # a command in the agent's shell counts as that agent's
    "skills",
    "import memory",
    "import traps",
    "digest",
    "doctor --client",
]
FEATURES: tuple[Feature, ...] = get_args(Feature)


def carries(host: HostSpec, feature: Feature) -> bool:
    if feature in host.lacks:
        return False
    after_tool = bool(host.event("post-tool"))
    has_the_parts: dict[Feature, bool] = {
        "recall": bool(host.event("prompt")),
        "follow-up": bool(host.event("prompt")),
        "briefing": bool(host.event("start")),
        "subagents": bool(host.event("subagent")),
        "failed command": after_tool,
        "hold": bool(host.event("pre-tool")),
        "file's note": after_tool,
        "standing rule": bool(host.event("start")) and "briefing" not in host.lacks,
        "reminder": after_tool,
        "guard": bool(host.event("pre-tool")),
        "check after write": after_tool,
        "checkpoint": bool(host.event("end")),
        "signature": bool(host.wire.shell_variables),
        "skills": host.grants is not None,
        "import memory": _has_module(host, "memory"),
        "import traps": host.transcripts is not None,
        "digest": bool(host.headless),
        "doctor --client": host.client is not None,
    }
    return has_the_parts[feature]


def _has_module(host: HostSpec, part: str) -> bool:
    return importlib.util.find_spec(f"{hosts.__name__}.{host.name}.{part}") is not None
