"""A scripted model API on loopback that records what a host sends."""

import json
import threading
from collections.abc import Sequence
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]
Reply = str | tuple[str, Any]  # text, or a tool's name and input


class MockModel(ThreadingHTTPServer):
    def __init__(self, script: Sequence[Reply] = ()) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = list(script)
        self.requests: list[Json] = []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self) -> "MockModel":
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def handle_error(self, request: object, client_address: object) -> None:
        """A client may hang up whenever it likes."""

    def received(self, text: str) -> bool:
        return json.dumps(text)[1:-1] in json.dumps(self.requests)

    def answer(self, path: str, body: Json) -> tuple[str, str] | None:
        if "count_tokens" in path or "countTokens" in path:
            return "application/json", '{"input_tokens": 10, "totalTokens": 10}'
        api = next((api for ending, api in _APIS.items() if ending in path), None)
        if api is None:
            return None
        self.requests.append(body)
        # Hosts also make side requests, which offer no tools.
        reply = self.script.pop(0) if self.script and body.get("tools") else "done"
        return "text/event-stream", api(reply, f"call_{len(self.requests)}")


class _Handler(BaseHTTPRequestHandler):
    server: MockModel

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "{}")
        answer = self.server.answer(self.path, body)
        kind, data = answer or ("application/json", "{}")
        self.send_response(200 if answer else 404)
        self.send_header("content-type", kind)
        self.send_header("content-length", str(len(data)))
        self.end_headers()
        self.wfile.write(data.encode())

    def log_message(self, format: str, *args: object) -> None:
        """Quiet."""


def _events(events: dict[str, Json]) -> str:
    return "".join(
        f"event: {kind}\ndata: {json.dumps({'type': kind, **data})}\n\n"
        for kind, data in events.items()
    )


def _anthropic(reply: Reply, call: str) -> str:
    if isinstance(reply, str):
        block: Json = {"type": "text", "text": ""}
        delta, stop = {"type": "text_delta", "text": reply}, "end_turn"
    else:
        block = {"type": "tool_use", "id": call, "name": reply[0], "input": {}}
        delta, stop = {"type": "input_json_delta", "partial_json": json.dumps(reply[1])}, "tool_use"
    usage = {"input_tokens": 10, "output_tokens": 1}
    message = {
        "id": f"msg_{call}",
        "type": "message",
        "role": "assistant",
        "model": "mock",
        "content": [],
    }
    return _events(
        {
            "message_start": {"message": {**message, "usage": usage}},
            "content_block_start": {"index": 0, "content_block": block},
            "content_block_delta": {"index": 0, "delta": delta},
            "content_block_stop": {"index": 0},
            "message_delta": {"delta": {"stop_reason": stop}, "usage": usage},
            "message_stop": {},
        }
    )


def _openai(reply: Reply, call: str) -> str:
    if isinstance(reply, str):
        item: Json = {"type": "message", "role": "assistant", "id": call}
        item["content"] = [{"type": "output_text", "text": reply}]
    elif isinstance(reply[1], str):
        item = {"type": "custom_tool_call", "call_id": call, "name": reply[0], "input": reply[1]}
    else:
        namespace, _, name = reply[0].rpartition(".")
        item = {
            "type": "function_call",
            "call_id": call,
            "name": name,
            "arguments": json.dumps(reply[1]),
        }
        item |= {"namespace": namespace} if namespace else {}
    usage = {"input_tokens": 10, "output_tokens": 1, "total_tokens": 11}
    return _events(
        {
            "response.created": {"response": {"id": call}},
            "response.output_item.done": {"item": item},
            "response.completed": {"response": {"id": call, "usage": usage}},
        }
    )


def _gemini(reply: Reply, call: str) -> str:
    part = (
        {"text": reply}
        if isinstance(reply, str)
        else {"functionCall": {"name": reply[0], "args": reply[1]}}
    )
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": 10, "candidatesTokenCount": 1, "totalTokenCount": 11}
    return f"data: {json.dumps({'candidates': [candidate], 'usageMetadata': usage})}\n\n"


_APIS = {"/messages": _anthropic, "/responses": _openai, ":streamGenerateContent": _gemini}
