"""How `doctor --client` starts a host against a mock model, and never a real, billed one."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from radar_hooks.core.fastjson import Json
from radar_hooks.core.store import local

if TYPE_CHECKING:
    from radar_hooks.hosts.spec import HostSpec

# Hosts keep adding variables that choose a provider, so only those named here are passed on.
_POSIX = "PATH HOME USER LOGNAME SHELL LANG LC_ALL LC_CTYPE TZ TMPDIR XDG_RUNTIME_DIR XDG_DATA_HOME"
_WINDOWS = (
    "SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT TEMP TMP USERNAME USERPROFILE HOMEDRIVE "
    "HOMEPATH APPDATA LOCALAPPDATA PROGRAMDATA PROGRAMFILES PROGRAMFILES(X86) PSMODULEPATH"
)
_HARMLESS = {*_POSIX.split(), *_WINDOWS.split(), *local.FOLDER_VARIABLES}


class Launch(NamedTuple):
    arguments: list[str]  # for one prompt on stdin
    variables: dict[str, str]


class ToolCall(NamedTuple):
    name: str
    input: Json | str


Reply = str | ToolCall


def _chat_completions(reply: Reply, call: str) -> str:
    """Answer in the form of OpenAI's API, which most hosts speak."""
    usage = {"prompt_tokens": 10, "completion_tokens": 1, "total_tokens": 11}
    delta: Json = {"role": "assistant"}
    if isinstance(reply, str):
        delta["content"] = reply
        ending = "stop"
    else:
        function = {"name": reply.name, "arguments": json.dumps(reply.input)}
        delta["tool_calls"] = [{"index": 0, "id": call, "type": "function", "function": function}]
        ending = "tool_calls"
    chunk = {"id": call, "object": "chat.completion.chunk", "created": 0, "model": "mock"}
    chunks = [
        {**chunk, "choices": [{"index": 0, "delta": delta, "finish_reason": None}]},
        {**chunk, "choices": [{"index": 0, "delta": {}, "finish_reason": ending}], "usage": usage},
    ]
    events = [f"data: {json.dumps(one)}\n\n" for one in chunks]
    return "".join(events) + "data: [DONE]\n\n"


@dataclass(frozen=True, kw_only=True)
class ClientSetup:
    # It gets the mock's address and an empty working folder, in which it may put settings.
    launch: Callable[[HostSpec, str, str], Launch]
    model_path: str = "/chat/completions"  # part of the URL path of a request to the model
    # The model's answer, for a reply and a unique id.
    stream: Callable[[Reply, str], str] = _chat_completions
    token_count: tuple[str, Json] | None = None  # part of that request's path, and its answer
    harmless_variables: tuple[str, ...] = ()


def only_harmless(variables: Mapping[str, str], also: tuple[str, ...]) -> dict[str, str]:
    allowed = {*_HARMLESS, *also}
    return {name: value for name, value in variables.items() if name.upper() in allowed}


def named_events(events: dict[str, Json]) -> str:
    """Return server-sent events whose data repeats their name as `type`."""
    return "".join(
        f"event: {name}\ndata: {json.dumps({'type': name, **data})}\n\n"
        for name, data in events.items()
    )
