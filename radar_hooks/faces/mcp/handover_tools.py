"""MCP tools for the board and for "where was I?"."""

from radar_hooks.faces.mcp.toolset import Answer, Toolset, performs, reads
from radar_hooks.handover.board import overview
from radar_hooks.handover.board.add import add
from radar_hooks.handover.board.claim import claim
from radar_hooks.handover.board.done import done
from radar_hooks.handover.board.move import move
from radar_hooks.handover.board.note import note
from radar_hooks.handover.board.release import release
from radar_hooks.handover.projects.checkpoint import checkpoint
from radar_hooks.handover.projects.publish import publish
from radar_hooks.handover.projects.resume import resume
from radar_hooks.operations import note_project, projects

_STATEMENTS_PER_PROJECT = 10


class HandoverTools(Toolset):
    @reads
    def board_list(self) -> Answer:
        """List the hand-over cards."""
        return self._context.look(overview.cards)

    @performs(add)
    def board_add(
        self, title: str, finding: str, done_when: str, machine: str = "", project: str = ""
    ) -> Answer:
        """Leave a card with work for later or another machine.

        Args:
            title: The task
            finding: What is known so far
            done_when: How to tell it is done
            machine: Machine it is for
            project: This one, or none
        """
        project = note_project.for_card(self._context, project)
        return self._perform(add, title, finding, done_when, machine, project)

    @performs(claim)
    def board_claim(self, id: str, take_over: bool = False, any_machine: bool = False) -> Answer:
        """Claim a card before you start. If this fails, do not start.

        Args:
            id: Card id
            any_machine: Even if for another machine
        """
        return self._perform(claim, id, take_over, any_machine)

    @performs(note)
    def board_note(self, id: str, text: str) -> Answer:
        """Add a dated progress note to a card, so that whoever goes on knows how far you got.

        Args:
            id: Card id
            text: How far you got
        """
        return self._perform(note, id, text)

    @performs(release)
    def board_release(self, id: str, take_over: bool = False, expect_version: str = "") -> Answer:
        """Give a claimed card back.

        Args:
            id: Card id
        """
        return self._perform(release, id, take_over, expect_version)

    @performs(move)
    def board_move(
        self, id: str, lane: str, take_over: bool = False, expect_version: str = ""
    ) -> Answer:
        """Move a card to another lane.

        Args:
            id: Card id
            lane: The lane's name
        """
        return self._perform(move, id, lane, take_over, expect_version)

    @performs(done)
    def board_done(
        self, id: str, result: str = "", take_over: bool = False, expect_version: str = ""
    ) -> Answer:
        """Finish a card.

        Args:
            id: Card id
            result: What came of it
        """
        return self._perform(done, id, result, take_over, expect_version)

    @performs(checkpoint)
    def checkpoint(self, text: str, commit: str = "", next: str = "", project: str = "") -> Answer:
        """Record where the work stands.

        Args:
            text: What is done
            commit: Hash or HEAD
            next: The next step
            project: Name, or absolute path of a worktree you entered
        """
        found = self._backend.project(self._context, project)
        arguments = projects.checkpoint_arguments(found, text, commit, next)
        result = self._perform(checkpoint, **arguments)
        return {**result, **projects.after_checkpoint(self._context, found)}

    @reads
    def resume(self, project: str = "") -> Answer:
        """Where was I? Only `confirmed` statements are fact.

        Args:
            project: A name, or "." for this one; default: all
        """
        result = self._context.look(resume, project)
        for point in result["points"]:
            del point["statements"][_STATEMENTS_PER_PROJECT:]
        return result

    @performs(publish)
    def sync(self) -> Answer:
        """Publish what this machine sees of its projects, so that the others can answer too."""
        return projects.sync(self._context)
