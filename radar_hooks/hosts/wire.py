"""Each host's JSON, to and from our events. This module is on the prompt path."""

from __future__ import annotations

from radar_hooks.base import fastjson
from radar_hooks.base.fastjson import Json

# Our kind of event by the host's name for it.
EVENTS = {
    "claude": {"UserPromptSubmit": "prompt", "SessionStart": "start"},
}


def kind(host: str, event: str) -> str:
    return EVENTS[host][event]


def parse(host: str, payload: object) -> Json:
    if not isinstance(payload, dict):
        raise ValueError("not an object")
    event = {name: payload.get(name) or "" for name in ("prompt", "cwd", "source", "session_id")}
    if not all(isinstance(value, str) for value in event.values()):
        raise ValueError("not text")
    event["conversation"] = event.pop("session_id")
    return event


def render(host: str, event: str, result: Json) -> str:
    output: Json = {}
    if result.get("context"):
        output["hookSpecificOutput"] = {"hookEventName": event, "additionalContext": result["context"]}
    if result.get("message"):
        output["systemMessage"] = result["message"]
    return fastjson.dumps(output) if output else ""
