"""One run of a hook, apart from the handler's work. The cold and the warm path share all of it."""

from __future__ import annotations

import os
import time

from radar_hooks import hosts
from radar_hooks.core import outcomes
from radar_hooks.core.errors import BadIndex, Bug, Crashed
from radar_hooks.core.store import kinds, local, updates, usage
from radar_hooks.vault.context import Context

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from radar_hooks.core.settings.records import Config, Use, WorkerKind
    from radar_hooks.hooks.records import Job
    from radar_hooks.hosts.records import EventKind
    from radar_hooks.hosts.results import HookResult
    from radar_hooks.hosts.wire import Wire

PROBE_VARIABLE = "RADAR_PROBE"
# Hosts cut a hook off after 10 s and drop its output, and starting Python takes some of that.
LONGEST_MS = {"deadline_ms": 9000, "briefing_deadline_ms": 7000}
_LONGEST_RESUME_MS = 4000  # it must end before the host cuts the prompt hook off
_LOGGED_DETAILS = ("hits", "error", "mode", "fallback")
# Damaged index files can raise anything in the worker, or abort it.
_MAY_BE_DAMAGE = (BadIndex.outcome, Crashed.outcome, Bug.outcome)


def deadline_ms(kind: EventKind, settings: Config) -> int:
    if kind != "start":
        return min(settings["deadline_ms"], LONGEST_MS["deadline_ms"])
    longer = max(settings["briefing_deadline_ms"], settings["deadline_ms"])
    return min(longer, LONGEST_MS["briefing_deadline_ms"])


class Run:
    """Its times are those of the monotonic clock."""

    def __init__(self, host: str, event_name: str, started: float, worker: WorkerKind) -> None:
        self._wire: Wire | None = hosts.find(host)
        self._host = host
        self._event_name = event_name
        self._started = started
        self._probe = os.environ.get(PROBE_VARIABLE, "")
        self._resume_language = ""
        self.kind = hosts.find(host).events[event_name]
        self.worker = worker
        self.root = ""
        self.deadline = started

    def load_context(self) -> Context:
        context = Context.load(environment=False)
        self.root = context.root
        self.deadline = self._started + deadline_ms(self.kind, context.config) / 1000
        return context

    @property
    def expects_more(self) -> bool:
        """Say whether further hooks are likely, so that a server is worth its start."""
        return bool(self.root) and self.kind != "end" and not self._probe

    def note_sender(self, data: bytes) -> None:
        self._wire = hosts.find(self._host).of_sender(data)

    def job(self, context: Context, data: bytes) -> Job:
        """Whoever asks "where was I?" waits longer, so this may move the deadline."""
        self.note_sender(data)
        if self.kind == "prompt":
            from radar_hooks.hooks.prompt import requests

            self._resume_language = requests.resume_language_of_input(self._host, data)
        if self._resume_language:
            allowed_ms = min(context.config["briefing_deadline_ms"], _LONGEST_RESUME_MS)
            self.deadline = max(self.deadline, self._started + allowed_ms / 1000)
        job: Job = {
            "host": self._host,
            "kind": self.kind,
            "probe": bool(self._probe),
            "deadline": time.time() + self.deadline - time.monotonic(),
            "environment": {},
            "afterwards": [],
            "slow_to_free": [],
        }
        if self.kind == "pre-tool":
            job["environment"] = dict(os.environ)
        return job

    def finish(self, result: HookResult, print_reply: Callable[[bytes], None]) -> None:
        """Print the reply, and only then store what was shown and log the outcome."""
        if self._wire is None:  # another program asked, so nothing counts as use or failure
            return
        if self.root and "context" not in result:
            self._explain_silence(result)
        if not self._probe:
            _add_complaint(self.root, self.kind, result)
        reply = self._wire.render(self._event_name, result)
        if reply:
            print_reply(reply.encode())

        details = {key: value for key, value in result.items() if key in _LOGGED_DETAILS and value}
        details["worker"] = self.worker
        if self._probe:  # doctor wants to know why, and its probes stay out of the log
            path = kinds.PROBE.path(local.key(self._probe))
            local.write_json(path, {"outcome": result["outcome"], **details})
            return
        _follow_up(self.root, self.kind, result)
        milliseconds = (time.monotonic() - self._started) * 1000
        outcomes.record(self.kind, result["outcome"], time.time(), milliseconds, details)

    def _explain_silence(self, result: HookResult) -> None:
        """After these two, silence would read as "there is nothing"."""
        why = result.get("error") or result["outcome"]
        if self.kind == "start":
            from radar_hooks.hooks.briefing import basics

            result["context"] = basics.without_vault(self.root, self._host, why)
        elif self._resume_language:
            from radar_hooks.hooks.prompt import resume

            language = self._resume_language
            result["context"] = resume.not_read(self.root, language, why)


def with_draft(result: HookResult, draft: HookResult | None) -> HookResult:
    if draft is None or "context" in result:
        return result
    draft.update(result)
    return draft


def _add_complaint(root: str, kind: EventKind, result: HookResult) -> None:
    """Tell the person when recall or the briefing has been failing for a day."""
    if kind not in ("prompt", "start"):
        return
    now = time.time()
    try:
        if root:  # the config was read, which ends any run of failures without a vault
            outcomes.track_failure("", kind, "ok", now)
        by_vault = result.get("vaults", {root: result}).items()
        complaints = [outcomes.track_failure(at, kind, own["outcome"], now) for at, own in by_vault]
        complaint = "".join(complaints)  # there is one a day at most
        if not complaint and "meaning" in result:
            complaint = outcomes.track_failure(root, "meaning", result["meaning"], now)
    except Exception:
        return  # a full home folder or damaged state must not cost the answer
    if complaint:
        result["message"] = complaint


def _follow_up(root: str, kind: EventKind, result: HookResult) -> None:
    try:
        if "seen" in result:
            updates.apply(*result["seen"])
        if "vaults" in result:
            for folder, own in result["vaults"].items():
                _follow_up(folder, kind, own)
            return
        if kind in ("prompt", "post-tool") and result["outcome"] in _MAY_BE_DAMAGE:
            from radar_hooks.hooks import background

            background.repair(root, time.time())
        if result["outcome"] == "note-changed":
            from radar_hooks.hooks import background

            background.refresh(root, force=True)
        if kind == "prompt" and root and result["outcome"] != "skipped":
            _count_prompt(root, result)
    except OSError:
        pass  # the outcome may still fit into the log


def _count_prompt(root: str, result: HookResult) -> None:
    use: Use = {
        "at": round(time.time()),
        "conversation": result.get("conversation", ""),
        "shown": result.get("shown", []),
        "bytes": len(result.get("context", "").encode(errors="replace")),
    }
    usage.record(root, use)


def log_own_bug(error: Exception) -> None:
    from radar_hooks.core import crashes

    crashes.record(error, with_message=False)
    outcomes.record("hook", Bug.outcome, time.time(), 0, {"error": crashes.describe(error)})
