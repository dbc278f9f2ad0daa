"""The console script. It imports the command line only if no warm process runs the command."""

import os
import sys

_EVERYDAY = ("search", "read", "append", "add")


def is_everyday(arguments: list[str]) -> bool:
    return bool(arguments) and arguments[0] in _EVERYDAY


def main() -> None:
    if sys.platform == "linux" and is_everyday(sys.argv[1:]):
        from radar_hooks.hooks.resident.everyday import handover

        code = handover.run(sys.argv[1:])
        if code is not None:
            os._exit(code)  # nothing is buffered, and tidying up would only take time
    from radar_hooks.faces.cli import cli

    cli.main()
