"""This machine's conversations, for those that are still open or were killed without an end."""

import glob
import os
from typing import NamedTuple

from radar_hooks.core.store import kinds, local

_ANY = "any"


class Conversation(NamedTuple):
    at: float  # when it last changed
    host: str
    id: str
    transcript: str
    folder: str


def latest_first(root: str) -> list[Conversation]:
    """Return what the prompt hook's records name. A subagent's record names no conversation."""
    start, _, end = kinds.CONVERSATION.path(root, _ANY).rpartition(_ANY)
    found = []
    for file in glob.glob(f"{glob.escape(start)}*{end}"):
        record = local.read_json(file)
        fields = [record.get(key) for key in ("host", "conversation", "transcript", "cwd")]
        if not all(field and isinstance(field, str) for field in fields):
            continue
        host, name, transcript, folder = map(str, fields)
        try:
            # Some hosts keep their transcripts in a database.
            at = os.path.getmtime(transcript if os.path.isfile(transcript) else file)
        except OSError:
            continue
        found.append(Conversation(at, host, name, transcript, folder))
    return sorted(found, reverse=True)
