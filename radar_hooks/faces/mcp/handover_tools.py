"""MCP tools for the board and for "where was I?"."""

from radar_hooks.faces.mcp.toolset import Call, Json, Toolset, performs, reads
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
    def board_list(self, call: Call) -> Json:
        """List the hand-over cards."""
        return dict(self._context(call).look(overview.cards))

    @performs(add)
    def board_add(
        self,
        call: Call,
        title: str,
        finding: str,
        done_when: str,
        machine: str = "",
        project: str = "",
        allow_secret: bool = False,
    ) -> Json:
        """Leave a card with work for later or another machine.

        Args:
            title: The task
            finding: What is known so far
            done_when: How to tell it is done
            machine: Machine it is for
            project: This one, or none
        """
        context = self._context(call, allow_secret)
        project = note_project.for_card(context, project)
        return dict(self._perform(context, add, title, finding, done_when, machine, project))

    @performs(claim)
    def board_claim(
        self, call: Call, id: str, take_over: bool = False, any_machine: bool = False
    ) -> Json:
        """Claim a card before you start. If this fails, do not start.

        Args:
            id: Card id
            any_machine: Even if for another machine
        """
        return dict(self._perform(self._context(call), claim, id, take_over, any_machine))

    @performs(note)
    def board_note(self, call: Call, id: str, text: str, allow_secret: bool = False) -> Json:
        """Add a dated progress note to a card, so that whoever goes on knows how far you got.

        Args:
            id: Card id
            text: How far you got
        """
        return dict(self._perform(self._context(call, allow_secret), note, id, text))

    @performs(release)
    def board_release(
        self, call: Call, id: str, take_over: bool = False, expect_version: str = ""
    ) -> Json:
        """Give a claimed card back.

        Args:
            id: Card id
        """
        context = self._context(call)
        return dict(self._perform(context, release, id, take_over, expect_version))

    @performs(move)
    def board_move(
        self, call: Call, id: str, lane: str, take_over: bool = False, expect_version: str = ""
    ) -> Json:
        """Move a card to another lane.

        Args:
            id: Card id
            lane: The lane's name
        """
        context = self._context(call)
        return dict(self._perform(context, move, id, lane, take_over, expect_version))

    @performs(done)
    def board_done(
        self,
        call: Call,
        id: str,
        result: str = "",
        take_over: bool = False,
        allow_secret: bool = False,
        expect_version: str = "",
    ) -> Json:
        """Finish a card.

        Args:
            id: Card id
            result: What came of it
        """
        context = self._context(call, allow_secret)
        return dict(self._perform(context, done, id, result, take_over, expect_version))

    @performs(checkpoint)
    def checkpoint(
        self,
        call: Call,
        text: str,
        commit: str = "",
        next: str = "",
        project: str = "",
        allow_secret: bool = False,
    ) -> Json:
        """Record where the work stands.

        Args:
            text: What is done
            commit: Hash or HEAD
            next: The next step
            project: Name, or absolute path of a worktree you entered
        """
        context = self._context(call, allow_secret)
        found = self._backend.project(context, project)
        arguments = projects.checkpoint_arguments(found, text, commit, next)
        result = self._perform(context, checkpoint, **arguments)
        return {**result, **projects.after_checkpoint(context, found)}

    @reads
    def resume(self, call: Call, project: str = "") -> Json:
        """Where was I? Only `confirmed` statements are fact.

        Args:
            project: A name, or "." for this one; default: all
        """
        context = self._context(call)
        result = context.look(resume, project)
        for point in result["points"]:
            del point["statements"][_STATEMENTS_PER_PROJECT:]
        return dict(result)

    @performs(publish)
    def sync(self, call: Call) -> Json:
        """Publish what this machine sees of its projects, so that the others can answer too."""
        return dict(projects.sync(self._context(call)))
