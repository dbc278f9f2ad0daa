"""Does one event's job, and reports what came of it as a line of JSON, perhaps after drafts."""

from __future__ import annotations

import os
import sys

from radar_hooks.base import fastjson
from radar_hooks.base.errors import RadarError
from radar_hooks.base.fastjson import Json
from radar_hooks.events.runner import DRAFT_END
from radar_hooks.hosts.wire import WIRES

_MODULES = {
    "prompt": "events.prompt",
    "start": "events.session_start",
    "pre-tool": "guard.before_tool",
    "post-tool": "guard.after_tool",
}
_MODULES |= {
    "end": "events.session_end",
    "compact": "events.session_end",
    "subagent": "events.subagent",
}


def serve(job: Json, data: bytes, channel: int) -> None:
    def send(result: Json, end: bytes = DRAFT_END) -> None:
        answer = fastjson.dumps(result).encode() + end
        while answer:
            answer = answer[os.write(channel, answer) :]

    send(_work({**job, "send_draft": send}, data), b"\n")


def _work(job: Json, data: bytes) -> Json:
    try:
        event = WIRES[job["host"]].parse(
            fastjson.loads(data.decode(errors="replace").lstrip("\ufeff"))
        )
    except (ValueError, TypeError, RecursionError):
        return {"outcome": "bad-input", "error": "stdin was not the JSON object of a hook"}
    try:
        name = "radar_hooks." + _MODULES[job["kind"]]
        __import__(name)
        return Json(sys.modules[name].handle(job["config"], {**event, **job}))
    except RadarError as error:
        return {"outcome": error.outcome, "error": error.message}
    except (
        BaseException
    ) as error:  # its message could quote the prompt, so only its kind and place are kept
        trace = error.__traceback__
        while trace and trace.tb_next:
            trace = trace.tb_next
        place = (
            f" in {os.path.basename(trace.tb_frame.f_code.co_filename)}:{trace.tb_lineno}"
            if trace
            else ""
        )
        return {"outcome": "crashed", "error": type(error).__name__ + place}


if __name__ == "__main__":
    head, _, rest = sys.stdin.buffer.read().partition(b"\n")
    serve(fastjson.loads(head.decode()), rest, 1)
    os._exit(0)
