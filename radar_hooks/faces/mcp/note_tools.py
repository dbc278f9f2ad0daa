"""MCP tools that find and write notes."""

from typing import Literal

from radar_hooks.core.errors import Refused
from radar_hooks.core.secrets import secrets
from radar_hooks.faces.mcp import paging
from radar_hooks.faces.mcp.toolset import Answer, Toolset, performs, reads
from radar_hooks.knowledge.catalog import index, search_all
from radar_hooks.knowledge.notes.add import add
from radar_hooks.knowledge.notes.append import append
from radar_hooks.knowledge.notes.correct import correct
from radar_hooks.knowledge.notes.moves.move import move, move_notes, with_only_note
from radar_hooks.knowledge.notes.read import read
from radar_hooks.knowledge.notes.revise import revise
from radar_hooks.knowledge.notes.set_key import set_key
from radar_hooks.knowledge.sources import pin
from radar_hooks.operations import note_project
from radar_hooks.operations.delivery import reply

_MOST_HITS = 100


class NoteTools(Toolset):
    @reads
    def search(
        self, query: str, limit: int = 5, path: str = "", tag: str = "", topic: str = ""
    ) -> Answer:
        """Search the notes. Check a flagged hit before trusting it.

        Args:
            query: German or English
            limit: How many
            path: A folder
            tag: Only this
            topic: Only this
        """
        if not query.strip():
            raise Refused("The query is empty.")
        options = index.SearchOptions(limit=max(1, min(limit, _MOST_HITS)))
        if path:
            options["paths"] = [path]
        if tag:
            options["tags"] = [tag]
        if topic:
            options["topics"] = [topic]
        return search_all.search(self._context, query, options)

    @reads
    def read(self, note: str, page: int = 1) -> Answer:
        """Read a note. A long one has `pages`.

        Args:
            page: From 1
        """
        found = self._context.look(read, note)
        pages = _pages(found["text"])
        if not 1 <= page <= len(pages):
            raise Refused(f"{found['path']} has no page {page}. Its last page is {len(pages)}.")
        machine = self._context.actor.machine
        reply.once_out(lambda: self._pages_read.add(machine, found["sha256"], page))
        return {"page": page, "pages": len(pages), **found, "text": pages[page - 1]}

    @performs(add)
    def add(
        self,
        title: str,
        text: str,
        kind: Literal["dated", "durable"],
        type: str = "note",
        as_of: str = "",
        topics: list[str] | None = None,
        when: list[str] | None = None,
        project: str = "",
        scope: str = "",
        expires: str = "",
        cite: list[str] | None = None,
    ) -> Answer:
        """Write a new note. Search first, and append if one exists.

        Args:
            title: Subject
            text: Markdown; quote errors exactly
            kind: dated can age; durable is a principle
            type: E.g. decision, project, finding
            as_of: Default: source's, or today
            topics: Names
            when: Commands or paths to warn at, or always for a rule
            project: Or none. Default: this one, unless a rule
            scope: project: only there
            expires: Date
        """
        cites = pin.prepare(self._context, cite)
        when = when or []
        project, written_in = note_project.choose(self._context, project, text, type, when)
        details = (type, as_of, topics or [], cites, when, project, expires, scope, written_in)
        return self._perform(add, title, text, kind, *details)

    @performs(append)
    def append(self, note: str, text: str, heading: str = "", id: str = "") -> Answer:
        """Add a dated entry to a note.

        Args:
            text: Markdown
            heading: Add to this section
            id: A repeated id writes once
        """
        return self._perform(append, note, text, heading, id)

    @performs(correct)
    def correct(
        self, note: str, reason: str, see: str = "", measured: str = "", heading: str = ""
    ) -> Answer:
        """Flag a note that is no longer right. Its text stays.

        Args:
            reason: What is right instead
            see: The note that is valid now
            measured: What you measured
            heading: Flag only this section
        """
        return self._perform(correct, note, reason, see, measured, heading)

    @performs(set_key)
    def set(self, note: str, key: str, value: str) -> Answer:
        """Change one header key of a note.

        Args:
            key: Such as next_action, kind, topics or when
            value: The new value; a list has commas
        """
        return self._perform(set_key, note, key, value)

    @performs(revise)
    def revise(
        self, note: str, text: str, expect_sha: str, cite: list[str] | None = None
    ) -> Answer:
        """Replace the body of a project page, topic summary, finding or draft.

        First `read` all its pages.

        Args:
            text: The whole new body
            expect_sha: The `sha256` from `read`
        """
        found = self._context.look(read, note)
        # If the note has changed, the operation says so, which matters more than unread pages.
        if found["sha256"].startswith(expect_sha.strip().lower().removeprefix("sha256:")):
            pages = len(_pages(found["text"]))
            machine = self._context.actor.machine
            self._pages_read.require_all(machine, found["path"], found["sha256"], pages)
        cites = pin.prepare(self._context, cite)
        return self._perform(revise, note, text, expect_sha, cites)

    @performs(move)
    def move(self, note: str, destination: str, update_links: bool = False) -> Answer:
        """File one note in another folder, when the person asked for that.

        Args:
            destination: A folder, or a path that ends in .md
            update_links: Rewrite the links that this breaks, instead of listing them
        """
        if update_links:
            return with_only_note(self._perform(move_notes, [note], [destination], True))
        return self._perform(move, note, destination)


def _pages(text: str) -> list[str]:
    return paging.split(secrets.mask(text))
