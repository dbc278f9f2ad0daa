"""MCP tools that find and write notes."""

from typing import Literal

from mcp.server.mcpserver.exceptions import ToolError

from radar_hooks.base import secrets
from radar_hooks.catalog import index
from radar_hooks.mcp_server import paging
from radar_hooks.mcp_server.toolset import Backend, Call, Json, Toolset, reads, replaces
from radar_hooks.notes import edit
from radar_hooks.sources import pin


class NoteTools(Toolset):
    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self._pages_read = paging.PagesRead()

    @reads
    def search(
        self, call: Call, query: str, limit: int = 5, path: str = "", tag: str = "", topic: str = ""
    ) -> Json:
        """Search the notes, in German or English. Flags on a hit say why to check it before trusting it."""
        if not query.strip():
            raise ToolError("The query is empty.")
        filters = {
            name: [value]
            for name, value in (("paths", path), ("tags", tag), ("topics", topic))
            if value
        }
        return self._look(call, index.search, query, {"limit": max(1, min(limit, 100)), **filters})

    @reads
    def read(self, call: Call, note: str, page: int = 1) -> Json:
        """Read a note by its path or name. Gives its text, with secrets masked, and its SHA-256.

        A long note comes in several `pages`. Read all of them before you `revise` it.
        """
        found, pages = self._pages_of(call, note)
        if not 1 <= page <= len(pages):
            raise ToolError(f"{found['path']} has no page {page}. Its last page is {len(pages)}.")
        self._pages_read.add(self._backend.settings(call)["machine"], found["sha256"], page)
        return {"page": page, "pages": len(pages), **found, "text": pages[page - 1]}

    def _pages_of(self, call: Call, note: str) -> tuple[Json, list[str]]:
        found = self._look(call, edit.read, note)
        return found, paging.split(secrets.mask(found["text"]))

    def add(
        self,
        call: Call,
        title: str,
        text: str,
        kind: Literal["dated", "durable"],
        type: str = "note",
        as_of: str = "",
        topics: list[str] | None = None,
        cite: list[str] | None = None,
        allow_secret: bool = False,
    ) -> Json:
        """Write a new note. `dated` can go out of date (prices, versions, limits); `durable` is a principle.

        `cite` names what it rests on: a note, note.md#Heading, file.py:10-20, a commit or a URL. Write ID=REF and put
        [^ID] after a statement to tie just that statement to the source. The result lists close existing notes.
        """
        fields = {
            "title": title,
            "text": text,
            "kind": kind,
            "type": type,
            "as_of": as_of,
            "topics": topics or [],
        }
        return self._write(
            call, "add", allow_secret, **fields, cites=pin.prepare(cite, self._backend.folder())
        )

    def append(
        self,
        call: Call,
        note: str,
        text: str,
        heading: str = "",
        id: str = "",
        allow_secret: bool = False,
    ) -> Json:
        """Add a dated entry at the end of a note, or of a heading's section. The same id twice gives one entry."""
        return self._write(
            call, "append", allow_secret, note=note, text=text, heading=heading, id=id
        )

    def correct(
        self,
        call: Call,
        note: str,
        reason: str,
        see: str = "",
        measured: str = "",
        allow_secret: bool = False,
    ) -> Json:
        """Flag a note that is no longer right, with the reason, the valid note and what was measured."""
        return self._write(
            call, "correct", allow_secret, note=note, reason=reason, see=see, measured=measured
        )

    @replaces
    def set(self, call: Call, note: str, key: str, value: str, allow_secret: bool = False) -> Json:
        """Change one header key of a note, such as next_action, kind or topics (with commas)."""
        return self._write(call, "set", allow_secret, note=note, key=key, value=value)

    @replaces
    def revise(
        self,
        call: Call,
        note: str,
        text: str,
        expect_sha: str,
        cite: list[str] | None = None,
        allow_secret: bool = False,
    ) -> Json:
        """Replace the body of a project page, topic summary, finding or draft. `expect_sha` comes from `read`."""
        found, pages = self._pages_of(call, note)
        if found["sha256"].startswith(expect_sha.strip().lower().removeprefix("sha256:")):
            machine = self._backend.settings(call)["machine"]
            self._pages_read.require_all(machine, found["path"], found["sha256"], len(pages))
        cites = pin.prepare(cite, self._backend.folder())
        return self._write(
            call, "revise", allow_secret, note=note, text=text, expect_sha=expect_sha, cites=cites
        )

    @replaces
    def move(self, call: Call, note: str, destination: str) -> Json:
        """File one note in another folder, when the person asked for that. Lists the links that this breaks."""
        return self._write(call, "move", note=note, destination=destination)
