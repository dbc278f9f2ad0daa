"""MCP tools for knowledge that ages. Deciding and confirming are for people, so they have no tool."""

from radar_hooks.digest import capture as extraction
from radar_hooks.digest import work_list as digest
from radar_hooks.mcp_server.toolset import Call, Json, Toolset, reads
from radar_hooks.review import queue
from radar_hooks.review import stale as survey
from radar_hooks.upkeep import inbox


class KnowledgeTools(Toolset):
    def supersede(
        self, call: Call, old: str, by: str, reason: str, allow_secret: bool = False
    ) -> Json:
        """Propose that a newer note replaces an old one. Nothing changes until a person accepts."""
        return self._write(call, "supersede", allow_secret, old=old, by=by, reason=reason)

    def conflict(self, call: Call, a: str, b: str, reason: str, allow_secret: bool = False) -> Json:
        """Flag two notes that contradict each other, until a person decides."""
        return self._write(call, "conflict", allow_secret, a=a, b=b, reason=reason)

    def recheck(self, call: Call, note: str, until: str = "") -> Json:
        """Record that you checked a note and it still holds. Renews it and pins its sources; confirms nothing."""
        return self._write(call, "recheck", note=note, until=until)

    @reads
    def review(self, call: Call) -> Json:
        """List what awaits a person: proposals, conflicts and notes that are due."""
        return self._look(call, queue.pending)

    @reads
    def stale(self, call: Call) -> Json:
        """List statements whose source has changed. Stale means check before trusting, not wrong."""
        return self._look(call, survey.stale, self._backend.folder())

    @reads
    def uses(self, call: Call, note: str) -> Json:
        """List what rests on a note, through any number of levels."""
        return self._look(call, survey.uses, note)

    def capture(
        self, call: Call, text: str, url: str = "", title: str = "", allow_secret: bool = False
    ) -> Json:
        """Put an article or post (HTML, Markdown or text) into the inbox, once only."""
        return self._write(call, "capture", allow_secret, **extraction.extract(text, url, title))

    @reads
    def digest(self, call: Call) -> Json:
        """The digest's work list, and the steps to work it off."""
        return self._look(call, digest.work_list)

    @reads
    def topics(self, call: Call) -> Json:
        """Each topic with its number of notes, its summary, and the notes newer than that."""
        return self._look(call, digest.topics)

    @reads
    def inbox(self, call: Call) -> Json:
        """For each note in the inbox, the folders where similar notes live. It only suggests."""
        return self._look(call, inbox.suggestions)
