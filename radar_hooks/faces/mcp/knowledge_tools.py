"""MCP tools for knowledge that ages. Deciding and confirming are for people, and have no tool."""

from radar_hooks.core.errors import Refused
from radar_hooks.faces.mcp.toolset import Answer, Toolset, performs, reads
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
    def supersede(self, old: str, by: str, reason: str) -> Answer:
        """Propose that one note replaces another. A person decides.

        Args:
            old: The outdated note
            by: The newer note
            reason: Why
        """
        return self._perform(supersede, old, by, reason)

    @performs(conflict)
    def conflict(self, a: str, b: str, reason: str) -> Answer:
        """Flag two notes that contradict each other, until a person decides.

        Args:
            a: One note
            b: The other note
            reason: Where they disagree
        """
        return self._perform(conflict, a, b, reason)

    @performs(recheck)
    def recheck(self, note: str, until: str = "") -> Answer:
        """Record that you checked a flagged note and it still holds.

        Args:
            until: Date of its next check
        """
        return self._perform(recheck, note, until)

    @performs(recite)
    def recite(self, note: str, source: str, cite: str = "", drop: bool = False) -> Answer:
        """Replace or drop one source of a note.

        Args:
            source: Its id, or its name in `stale`
            cite: The new source
            drop: Remove it instead
        """
        if drop == bool(cite):
            raise Refused("give either `cite` or `drop`", "`stale` suggests a replacement.")
        cites = [] if drop else pin.prepare(self._context, [cite])
        return self._perform(recite, note, source, cites)

    @performs(mute)
    def mute(self, note: str) -> Answer:
        """Keep a note out of the prompt hook on every machine. Only when the person asks."""
        return self._perform(mute, note)

    @performs(unmute)
    def unmute(self, note: str) -> Answer:
        """Let the prompt hook show a muted note again."""
        return self._perform(unmute, note)

    @reads
    def review(self) -> Answer:
        """List what awaits a person: proposals, conflicts and notes that are due."""
        return self._context.look(queue.pending)

    @reads
    def stale(self) -> Answer:
        """List statements whose source has changed.

        Stale means check before trusting, not wrong.
        """
        return self._context.look(stale.stale)

    @reads
    def uses(self, note: str) -> Answer:
        """List what rests on a note, through any number of levels."""
        return self._context.look(stale.uses, note)

    @performs(capture)
    def capture(self, text: str, url: str = "", title: str = "") -> Answer:
        """Put an article or post (HTML, Markdown or text) into the inbox, once only.

        Args:
            text: The whole article
            url: Where it is from
            title: Its title, if the text does not say
        """
        found = article.extract(text, url, title)
        return self._perform(capture, **found, project=note_project.here(self._context))

    @reads
    def digest(self, page: int = 1) -> Answer:
        """The digest's work list, and the steps to work it off.

        Args:
            page: Which of its `pages`
        """
        return self._context.look(work_list.work_list, page)

    @reads
    def topics(self, name: str = "", page: int = 1) -> Answer:
        """Each topic with its number of notes, its summary, and the notes newer than that.

        Args:
            name: One topic, to page through all its newer notes
            page: Which of the `pages`
        """
        return self._context.look(work_list.topics, name, page)

    @reads
    def inbox(self, page: int = 1) -> Answer:
        """For each note in the inbox, the folders where similar notes live. It only suggests.

        Args:
            page: Which 50 notes, oldest first
        """
        return self._context.look(inbox.suggestions, page=page)

    @performs(filing.propose_filing)
    def propose_filing(self, folders: dict[str, str]) -> Answer:
        """Propose folders for many notes in the inbox. A person files them at the desk.

        Args:
            folders: The folder by each note's path. An empty one withdraws the proposal
        """
        notes = list(folders)
        places = list(folders.values())
        return self._perform(filing.propose_filing, notes, places)
