"""Recognise, before any worker starts, a prompt that asks where the work stands."""

from __future__ import annotations

from radar_hooks import hosts
from radar_hooks.core import fastjson, small_talk

_LONGEST_INPUT = 4000  # bytes of a hook's input around such a question


def resume_language_of_input(host: str, data: bytes) -> str:
    """Look for "where was I?" in a hook's raw input, since it needs a longer deadline."""
    if len(data) > _LONGEST_INPUT:
        return ""
    try:
        payload = fastjson.loads(data.decode(errors="replace").lstrip("\ufeff"))
        return small_talk.resume_language(hosts.find(host).parse(payload)["prompt"])
    except (ValueError, TypeError, RecursionError):
        return ""  # the worker reports bad input
