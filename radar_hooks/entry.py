"""The console script. It imports the command line only if no kept worker runs the command."""

import os
import sys

from radar_hooks.runtime import command


def main() -> None:
    code = command.run(sys.argv[1:])
    if code is not None:
        os._exit(code)  # nothing is buffered, and tidying up would only take time
    from radar_hooks.faces.cli import cli

    cli.main()
