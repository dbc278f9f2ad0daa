"""What passes between a host and our hooks. Hooks import this for the type checker only."""

from typing import Literal, TypedDict

EventKind = Literal["prompt", "start", "subagent", "pre-tool", "post-tool", "compact", "end"]
# How a shell command ended. It is unknown if the command was interrupted or is still running.
Ending = Literal["succeeded", "failed", "unknown"]


class HookEvent(TypedDict):
    """A hook's input in our words. What the host did not send is empty."""

    prompt: str
    cwd: str
    source: str  # why a session starts
    conversation: str
    agent: str  # the subagent, if one is acting
    transcript: str  # a path
    trigger: str  # what caused a compaction
    tool: str
    call: str  # the same before and after one tool call
    command: str  # what a shell tool runs
    ending: Ending
    output: str  # what that command printed, on both streams
    powershell: bool
    paths: list[str]  # what a file tool writes
    read_paths: list[str]  # what a file tool reads
    task: str  # what a subagent is asked to do
    task_arguments: dict[str, object]  # all that the tool is given that starts the subagent


class HookReply(TypedDict, total=False):
    """The part of a hook's result that the host gets."""

    context: str  # for the model
    message: str  # for the person
    deny: str  # why the tool call must not run
    arguments: dict[str, object]  # they replace the tool's, and neither allow nor deny the call
