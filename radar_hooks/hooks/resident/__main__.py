"""The process that keeps the hooks' code loaded beside an MCP server."""

import time


def main() -> None:
    started_ns = time.time_ns()  # before the imports, so that a change during them is noticed
    from radar_hooks.core import crashes
    from radar_hooks.hooks.resident import code, supervisor

    try:
        supervisor.Supervisor(code.load(started_ns)).run()
    except OSError:
        return  # there is no place for a socket, so hooks take the cold path
    except Exception as error:
        crashes.record(error, with_message=False)


if __name__ == "__main__":
    main()
