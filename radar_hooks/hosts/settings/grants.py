"""What a host may do without asking, and the entries in its files that say so."""

from dataclasses import dataclass, field
from typing import Literal

Level = Literal["none", "read", "write"]
Purpose = Literal["vault", "read", "write", "ask", "skill"]

# Importing the server would cost `install` a second. A test compares these with its tools.
READING_TOOLS = (
    "board_list",
    "digest",
    "inbox",
    "read",
    "resume",
    "review",
    "search",
    "stale",
    "topics",
    "uses",
)
_ADDING_TOOLS = (
    "add",
    "append",
    "board_add",
    "board_note",
    "capture",
    "checkpoint",
    "conflict",
    "correct",
    "mute",
    "propose_filing",
    "supersede",
    "sync",
)
# These can replace or move text.
REPLACING_TOOLS = (
    "board_claim",
    "board_done",
    "board_move",
    "board_release",
    "move",
    "recheck",
    "recite",
    "revise",
    "set",
    "unmute",
)
WRITING_TOOLS = tuple(sorted(_ADDING_TOOLS + REPLACING_TOOLS))


@dataclass(frozen=True, kw_only=True)
class Wish:
    """What the person has chosen for this machine."""

    level: Level
    # The vault under each of its paths. It is empty if notes must be opened through `read`.
    folders: tuple[str, ...]
    by_plugin: bool

    def tools(self) -> dict[str, Purpose]:
        tools: dict[str, Purpose] = {}
        if self.level != "none":
            tools.update(dict.fromkeys(READING_TOOLS, "read"))
        if self.level == "write":
            tools.update(dict.fromkeys(WRITING_TOOLS, "write"))
        return tools


@dataclass(frozen=True, kw_only=True)
class Entry:
    """An item in a list of a settings file, the value of a key there, or a whole file."""

    form: Literal["item", "value", "file"]
    path: str
    keys: tuple[str, ...] = ()
    text: str
    purpose: Purpose
    folder: str = ""  # the one that it opens, if its purpose is the vault


@dataclass
class Grants:
    entries: list[Entry] = field(default_factory=list)
    reading: str = ""  # how the agent opens a note, as the end of "It opens notes ..."
    remark: str = ""  # what the host allows or forbids by itself
    can_allow_writes: bool = True  # false where no setting spares the question
    overruled: list[str] = field(default_factory=list)  # the person's rules that beat ours


THROUGH_OUR_TOOL = "with our `read` tool"
