"""Read what Qwen Code tells the model about a shell command. This is on the prompt path."""

from __future__ import annotations

from radar_hooks.hosts.wire import ending_named

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.hosts.records import Ending


def read(report: str, command: str) -> tuple[Ending, str]:
    """Return how the command ended, and what it printed.

    Labelled lines stand around the output. The command and the output may hold the same labels.
    """
    report = report.removeprefix(f"Command: {command}\n")
    _, has_output, rest = report.partition("\nOutput: ")
    rest, has_code, last_lines = rest.rpartition("\nExit Code: ")
    if not has_output or not has_code:
        return "unknown", ""  # it was refused, cancelled or moved to the background
    output = rest.rpartition("\nError: ")[0]
    if output == "(empty)":
        output = ""
    code, _, signal = last_lines.partition("\n")
    if not signal.startswith(("Signal: (none)", "Signal: 0")):
        return "unknown", ""
    return ending_named(code), output
