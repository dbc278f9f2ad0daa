"""A mock model's answers in the form of OpenAI's chat completions, which many hosts speak."""

import json

from radar_hooks.core.fastjson import Json
from radar_hooks.hosts.client_setup import Reply

MODEL_PATH = "/chat/completions"
_USAGE = {"prompt_tokens": 10, "completion_tokens": 1, "total_tokens": 11}


def stream(reply: Reply, call: str) -> str:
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
        {**chunk, "choices": [{"index": 0, "delta": {}, "finish_reason": ending}], "usage": _USAGE},
    ]
    events = [f"data: {json.dumps(one)}\n\n" for one in chunks]
    return "".join(events) + "data: [DONE]\n\n"
