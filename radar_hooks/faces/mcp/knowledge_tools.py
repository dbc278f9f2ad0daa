"""MCP tools for knowledge that ages. Deciding and confirming are for people, and have no tool."""

from radar_hooks.core.errors import Refused
from radar_hooks.faces.mcp.toolset import Call, Json, Toolset, performs, reads
from radar_hooks.knowledge.capture import article, work_list
from radar_hooks.knowledge.capture.capture import capture
from radar_hooks.knowledge.notes.mute import mute, unmute
from radar_hooks.knowledge.review import queue, stale
from radar_hooks.knowledge.review.conflict import conflict
from radar_hooks.knowledge.review.recheck import recheck
from radar_hooks.knowledge.review.recite import recite
from radar_hooks.knowledge.review.supersede import supersede
from radar_hooks.knowledge.sources import pin
from radar_hooks.knowledge.upkeep import filing, inbox
from radar_hooks.operations import note_project


class KnowledgeTools(Toolset):
    @performs(supersede)
    def supersede(
        self, call: Call, old: str, by: str, reason: str, allow_secret: bool = False
    ) -> Json:
        """Propose that one note replaces another. A person decides.

        Args:
            old: The outdated note
            by: The newer note
            reason: Why
        """
        context = self._context(call, allow_secret)
        return dict(self._perform(context, supersede, old, by, reason))

    @performs(conflict)
    def conflict(self, call: Call, a: str, b: str, reason: str, allow_secret: bool = False) -> Json:
        """Flag two notes that contradict each other, until a person decides.

        Args:
            a: One note
            b: The other note
            reason: Where they disagree
        """
        context = self._context(call, allow_secret)
        return dict(self._perform(context, conflict, a, b, reason))

    @performs(recheck)
    def recheck(self, call: Call, note: str, until: str = "") -> Json:
        """Record that you checked a flagged note and it still holds.

        Args:
            until: Date of its next check
        """
        return dict(self._perform(self._context(call), recheck, note, until))

    @performs(recite)
    def recite(
        self, call: Call, note: str, source: str, cite: str = "", drop: bool = False
    ) -> Json:
        """Replace or drop one source of a note.

        Args:
            source: Its id, or its name in `stale`
            cite: The new source
            drop: Remove it instead
        """
        if drop == bool(cite):
            raise Refused("give either `cite` or `drop`", "`stale` suggests a replacement.")
        context = self._context(call)
        cites = [] if drop else pin.prepare(context, [cite])
        return dict(self._perform(context, recite, note, source, cites))

    @performs(mute)
    def mute(self, call: Call, note: str) -> Json:
        """Keep a note out of the prompt hook on every machine. Only when the person asks."""
        return dict(self._perform(self._context(call), mute, note))

    @performs(unmute)
    def unmute(self, call: Call, note: str) -> Json:
        """Let the prompt hook show a muted note again."""
        return dict(self._perform(self._context(call), unmute, note))

    @reads
    def review(self, call: Call) -> Json:
        """List what awaits a person: proposals, conflicts and notes that are due."""
        return dict(self._context(call).look(queue.pending))

    @reads
    def stale(self, call: Call) -> Json:
        """List statements whose source has changed.

        Stale means check before trusting, not wrong.
        """
        context = self._context(call)
        return dict(context.look(stale.stale))

    @reads
    def uses(self, call: Call, note: str) -> Json:
        """List what rests on a note, through any number of levels."""
        return dict(self._context(call).look(stale.uses, note))

    @performs(capture)
    def capture(
        self, call: Call, text: str, url: str = "", title: str = "", allow_secret: bool = False
    ) -> Json:
        """Put an article or post (HTML, Markdown or text) into the inbox, once only.

        Args:
            text: The whole article
            url: Where it is from
            title: Its title, if the text does not say
        """
        context = self._context(call, allow_secret)
        found = article.extract(text, url, title)
        return dict(self._perform(context, capture, **found, project=note_project.here(context)))

    @reads
    def digest(self, call: Call, page: int = 1) -> Json:
        """The digest's work list, and the steps to work it off.

        Args:
            page: Which of its `pages`
        """
        return dict(self._context(call).look(work_list.work_list, page))

    @reads
    def topics(self, call: Call, name: str = "", page: int = 1) -> Json:
        """Each topic with its number of notes, its summary, and the notes newer than that.

        Args:
            name: One topic, to page through all its newer notes
            page: Which of the `pages`
        """
        return dict(self._context(call).look(work_list.topics, name, page))

    @reads
    def inbox(self, call: Call, page: int = 1) -> Json:
        """For each note in the inbox, the folders where similar notes live. It only suggests.

        Args:
            page: Which 50 notes, oldest first
        """
        return dict(self._context(call).look(inbox.suggestions, page=page))

    @performs(filing.propose_filing)
    def propose_filing(self, call: Call, folders: dict[str, str]) -> Json:
        """Propose folders for many notes in the inbox. A person files them at the desk.

        Args:
            folders: The folder by each note's path. An empty one withdraws the proposal
        """
        notes = list(folders)
        places = list(folders.values())
        return dict(self._perform(self._context(call), filing.propose_filing, notes, places))
