"""The console script. It imports the command line only if no kept worker runs the command."""

import os
import sys

_EVERYDAY = ("search", "read", "append", "add")


def main() -> None:
    arguments = sys.argv[1:]
    if arguments and arguments[0] in _EVERYDAY:
        from radar_hooks.runtime import command

        code = command.run(arguments)
        if code is not None:
            os._exit(code)  # nothing is buffered, and tidying up would only take time
    from radar_hooks.faces.cli import cli

    cli.main()
