"""Entry point of an isolated call where forking is unsafe or missing."""

from radar_hooks.base.isolate import serve_stdin

if __name__ == "__main__":
    serve_stdin()
