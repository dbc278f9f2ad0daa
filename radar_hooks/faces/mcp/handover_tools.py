"""MCP tools for the board and for "where was I?"."""

from radar_hooks.faces.mcp.toolset import Call, Json, Toolset, performs, reads
from radar_hooks.handover.board import overview
from radar_hooks.handover.board.add import add
from radar_hooks.handover.board.claim import claim
from radar_hooks.handover.board.done import done
from radar_hooks.handover.board.draft import expecting
from radar_hooks.handover.board.move import move
from radar_hooks.handover.board.note import note
from radar_hooks.handover.board.release import release
from radar_hooks.handover.projects import registry
from radar_hooks.handover.projects.checkpoint import checkpoint
from radar_hooks.handover.projects.publish import publish
from radar_hooks.handover.projects.resume import resume
from radar_hooks.operations import projects

_STATEMENTS_PER_PROJECT = 10


class HandoverTools(Toolset):
    @reads
    def board_list(self, call: Call) -> Json:
        """List the hand-over cards."""
        return dict(self._session(call).look(overview.cards))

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
            project: Default: this one
        """
        session = self._session(call)
        if not project:
            here = registry.around(session.config, session.folder)
            if here:
                project = here["name"]
        caller = session.caller(allow_secret)
        return dict(caller.perform(add, title, finding, done_when, machine, project))

    @performs(claim)
    def board_claim(
        self, call: Call, id: str, take_over: bool = False, any_machine: bool = False
    ) -> Json:
        """Claim a card before you start. If this fails, do not start.

        Args:
            id: Card id
            any_machine: Even if for another machine
        """
        return dict(self._session(call).caller().perform(claim, id, take_over, any_machine))

    @performs(note)
    def board_note(self, call: Call, id: str, text: str, allow_secret: bool = False) -> Json:
        """Add a dated progress note to a card, so that whoever goes on knows how far you got.

        Args:
            id: Card id
            text: How far you got
        """
        return dict(self._session(call).caller(allow_secret).perform(note, id, text))

    @performs(release)
    def board_release(
        self, call: Call, id: str, take_over: bool = False, expect_version: str = ""
    ) -> Json:
        """Give a claimed card back.

        Args:
            id: Card id
        """
        caller = self._session(call).caller()
        return dict(caller.perform(release, id, take_over, **expecting(expect_version)))

    @performs(move)
    def board_move(
        self, call: Call, id: str, lane: str, take_over: bool = False, expect_version: str = ""
    ) -> Json:
        """Move a card to another lane.

        Args:
            id: Card id
            lane: The lane's name
        """
        caller = self._session(call).caller()
        return dict(caller.perform(move, id, lane, take_over, **expecting(expect_version)))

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
        caller = self._session(call).caller(allow_secret)
        return dict(caller.perform(done, id, result, take_over, **expecting(expect_version)))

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
        session = self._session(call)
        found = session.project(project)
        arguments = projects.checkpoint_arguments(found, text, commit, next)
        result = session.caller(allow_secret).perform(checkpoint, **arguments)
        return {**result, **projects.after_checkpoint(session.config, found)}

    @reads
    def resume(self, call: Call, project: str = "") -> Json:
        """Where was I? Only `confirmed` statements are fact.

        Args:
            project: A name, or "." for this one; default: all
        """
        session = self._session(call)
        result = session.look(resume, session.config, session.folder, project)
        for point in result["points"]:
            del point["statements"][_STATEMENTS_PER_PROJECT:]
        return dict(result)

    @performs(publish)
    def sync(self, call: Call) -> Json:
        """Publish what this machine sees of its projects, so that the others can answer too."""
        return dict(projects.sync(self._session(call).config))
