"""What of a prompt is worth searching for."""

from __future__ import annotations

from radar_hooks.base.decoding import readable
from radar_hooks.search import analysis

MAX_CHARS = 40_000


def is_machine_made(prompt: str) -> bool:
    return prompt.lstrip().startswith("<task-notification>")


def passages(prompt: str) -> list[tuple[str, float]]:
    """Stretches of the prompt, each with its weight."""
    if len(prompt) > MAX_CHARS:
        prompt = prompt[: MAX_CHARS // 2] + "\n" + prompt[-MAX_CHARS // 2 :]
    return [(analysis.normalize(readable(prompt)), 1.0)]
