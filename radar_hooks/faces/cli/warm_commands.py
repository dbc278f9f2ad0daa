"""The process that keeps the everyday commands loaded. An MCP server starts it on demand."""

import gc
import sys
import time

# A module that is missing here is imported by each command that needs it, which only takes longer.
_MODULES = (
    "knowledge.catalog.announce",
    "faces.cli.write.add",
    "faces.cli.write.append",
    "faces.cli.find.read",
    "faces.cli.find.search",
    "vault.markdown.headers.header_yaml",
    "operations.perform",
    "vault.create",
    "vault.identity",
)


def main() -> None:
    started_ns = time.time_ns()  # before the imports, so that a change during them is noticed
    gc.disable()
    from radar_hooks import entry, hosts
    from radar_hooks.core import lazy_re
    from radar_hooks.faces.cli import cli
    from radar_hooks.hooks.resident.code import LoadedCode
    from radar_hooks.hooks.resident.everyday import execution, forking
    from radar_hooks.index.language import lexicon

    for name in _MODULES:
        __import__(f"radar_hooks.{name}")
    for host in hosts.NAMES:
        hosts.find(host)
    lazy_re.compile_all()
    code = LoadedCode([lexicon.PATH, *_installed_files()], started_ns)
    gc.freeze()  # or a collection would make each command copy every page
    gc.enable()
    forking.serve(execution.Program(entry.is_everyday, cli.main), code)


def _installed_files() -> list[str]:
    files = []
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__file__", None)
        if file and name.partition(".")[0] not in sys.stdlib_module_names:
            files.append(file)
    return files


if __name__ == "__main__":
    main()
