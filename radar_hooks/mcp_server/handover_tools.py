"""MCP tools for the board and for "where was I?"."""

from radar_hooks.board import overview
from radar_hooks.mcp_server.toolset import Call, Json, Toolset, reads
from radar_hooks.operations import projects as handover
from radar_hooks.projects import registry
from radar_hooks.projects import resume as resuming


class HandoverTools(Toolset):
    @reads
    def board_list(self, call: Call) -> Json:
        """List the cards on the hand-over board."""
        return self._look(call, overview.cards)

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
        """Leave work for later or for another machine: what you found, and when it counts as done."""
        here = registry.around(self._backend.settings(call), self._backend.folder())
        fields: Json = {
            "title": title,
            "finding": finding,
            "done_when": done_when,
            "machine": machine,
        }
        return self._write(
            call,
            "board_add",
            allow_secret,
            **fields,
            project=project or (here["name"] if here else ""),
        )

    def board_claim(
        self, call: Call, id: str, take_over: bool = False, any_machine: bool = False
    ) -> Json:
        """Claim a card before you start on it. If this fails, someone else has it: do not start."""
        return self._write(call, "board_claim", id=id, take_over=take_over, any_machine=any_machine)

    def board_release(self, call: Call, id: str, take_over: bool = False) -> Json:
        """Give a claimed card back."""
        return self._write(call, "board_release", id=id, take_over=take_over)

    def board_move(self, call: Call, id: str, lane: str, take_over: bool = False) -> Json:
        """Move a card to another lane."""
        return self._write(call, "board_move", id=id, lane=lane, take_over=take_over)

    def board_done(
        self,
        call: Call,
        id: str,
        result: str = "",
        take_over: bool = False,
        allow_secret: bool = False,
    ) -> Json:
        """Finish a card, and record the result."""
        return self._write(
            call, "board_done", allow_secret, id=id, result=result, take_over=take_over
        )

    def checkpoint(
        self,
        call: Call,
        text: str,
        commit: str = "",
        next: str = "",
        project: str = "",
        allow_secret: bool = False,
    ) -> Json:
        """Record where the work stands and the next step. Git verifies the commit, not your text.

        If you entered a worktree during this session, give its absolute path as `project`.
        """
        found = self._backend.project(call, project)
        return self._write(
            call,
            "checkpoint",
            allow_secret,
            **handover.checkpoint_arguments(found, text, commit, next),
        )

    @reads
    def resume(self, call: Call, project: str = "") -> Json:
        """Where was I? Each project's resume point. Treat only `confirmed` statements as fact."""
        result = self._look(
            call, resuming.resume, self._backend.settings(call), self._backend.folder(), project
        )
        return {
            **result,
            "points": [
                {**point, "statements": point["statements"][:10]} for point in result["points"]
            ],
        }

    def sync(self, call: Call) -> Json:
        """Publish what this machine sees of its projects, so that the others can answer too."""
        return handover.sync(self._backend.settings(call))
