"""The `apply_patch` format, in which OpenAI's models edit files. This is on the prompt path."""

_HEADERS = ("*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:")


def paths(patch: str) -> list[str]:
    """Return the files that the patch writes or removes."""
    headers = [line for line in patch.split("\n") if line.startswith(_HEADERS)]
    return [header.partition(":")[2].strip() for header in headers]


def paths_in_command(command: str) -> list[str]:
    """Models also hand a patch to the shell."""
    if not command.lstrip().startswith("apply_patch"):
        return []
    return paths(command)
