"""A command that fails until it gets one option, and the note that says so."""

ERROR = "upload rejected: manifest digest differs from the signed ledger entry"
FIX = "Fix: run `./publish.sh --resync`, which fetches the ledger first."
BACKGROUND = "The ledger is cached for a week."
NOTE = f"Error: `{ERROR}`\n\n{FIX}\n\n## Background\n\n{BACKGROUND}\n"
REMINDER = "failed 2 times and works now"
_SCRIPT = """#!/bin/sh
[ "$1" = --resync ] && echo published && exit 0
echo "{error} (request $$)" >&2
exit 1
"""


def write_publish_script(project, name="publish.sh", error=ERROR):
    (project / name).write_text(_SCRIPT.format(error=error))
    (project / name).chmod(0o755)
