"""What holds for every call of a tool: it is taken as given or refused, and may be given up."""

import contextvars
import json
from collections.abc import Sequence
from concurrent import futures

from radar_hooks.core import crashes, text
from radar_hooks.core.errors import Refused
from radar_hooks.core.texts import quoting
from radar_hooks.faces.mcp import arguments, listing, paging
from radar_hooks.faces.mcp.toolset import TOOLS, Backend, Call, Json, Toolset
from radar_hooks.operations.delivery import reply
from radar_hooks.runtime import version
from radar_hooks.vault import choice

_MOST_AT_ONCE = 40
# By tool, the text from which an agent writes a revision.
_EXACT = {"read": "text"}


class Server:
    """The tools, whichever way their calls arrive. What it returns is in the protocol's form."""

    def __init__(self, backend: Backend, toolsets: Sequence[type[Toolset]]) -> None:
        self._backend = backend
        self._toolsets = {name: one for one in toolsets for name in vars(one) if name in TOOLS}
        self._pages_read = paging.PagesRead()
        self._threads = futures.ThreadPoolExecutor(_MOST_AT_ONCE)
        self._running_writes: dict[futures.Future[Json], Call] = {}

    def every_tool(self) -> list[Json]:
        return [listing.described(getattr(one, name)) for name, one in self._toolsets.items()]

    def list_tools(self) -> list[Json]:
        tools = self.every_tool()
        if not self._backend.lists_every_tool():
            tools = [listing.brief(tool) for tool in tools if tool["name"] in listing.EVERYDAY]
        added = self._backend.added_vaults()
        return [listing.with_vaults(tool, added) for tool in tools]

    def begin(self, name: str, given: Json, call: Call) -> futures.Future[Json]:
        """The work is in a thread, which nothing can stop. So it outlives a cancelled call."""
        is_write = TOOLS.get(name) is not None
        earlier = self._running_writes.copy() if is_write else {}
        variables = contextvars.copy_context()
        work = self._threads.submit(variables.run, self._answer, name, given, call, earlier)
        if is_write:
            self._running_writes[work] = call
            work.add_done_callback(self._running_writes.pop)
        return work

    def _answer(
        self, name: str, given: Json, call: Call, earlier: dict[futures.Future[Json], Call]
    ) -> Json:
        try:
            # This may be the retry of an abandoned write, and is known as that once that is over.
            futures.wait([work for work, other in earlier.items() if other.is_abandoned()])
            with reply.pending() as pending:
                result = self._run(name, given, call)
                said = json.dumps(result, ensure_ascii=False, separators=(",", ":"))
                if call.is_abandoned():
                    pending.once_out.clear()
        except BaseException as error:  # a Tantivy panic is no Exception
            return _saying(text.visible(str(crashes.explain(error))), is_error=True)
        return {**_saying(said, is_error=False), "structuredContent": result}

    def _run(self, name: str, given: Json, call: Call) -> Json:
        version.check()
        if name not in self._toolsets:
            raise Refused(f"Unknown tool: {name}")
        toolset = self._toolsets[name]
        tool = getattr(toolset, name)
        given = dict(given)
        vault = str(given.pop("vault", None) or "")  # every tool takes it
        values = arguments.accepted(tool, given)
        following = ["id"] if name.startswith("board_") else ["destination"]
        context, plain = choice.choose(self._backend.context(call), vault, values, following)
        context = context.but(allow_secret=plain.pop("allow_secret", False))
        answer = tool(toolset(self._backend, context, self._pages_read), **plain)
        result = choice.with_full_names(context, dict(answer))
        return quoting.tool_result(result, _EXACT.get(name, ""))


def _saying(said: str, is_error: bool) -> Json:
    return {"content": [{"type": "text", "text": said}], "isError": is_error}
