"""Find and read the hosts' memory files on this machine. They are never changed."""

import contextlib
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypedDict

from radar_hooks import hosts
from radar_hooks.core import text
from radar_hooks.core.decoding import decode, readable
from radar_hooks.core.errors import cause
from radar_hooks.core.secrets import secrets
from radar_hooks.hosts import past
from radar_hooks.hosts.spec import HostSpec
from radar_hooks.knowledge.capture import memory_text
from radar_hooks.knowledge.notes import own_header
from radar_hooks.vault.markdown import blocks, dates
from radar_hooks.vault.markdown.headers import header
from radar_hooks.vault.writing.writer import MAX_TEXT_BYTES

_INDEX = "memory.md"
_MAX_TITLE = 200


class Memory(TypedDict):
    host: str
    origin: str  # the file, with ~ for the home folder
    project: str
    title: str
    text: str  # with its secrets masked
    as_of: str


class Problem(TypedDict):
    origin: str
    cause: str


@dataclass
class Found:
    memories: list[Memory] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    empty: list[str] = field(default_factory=list)  # the files that say nothing
    in_vault: list[str] = field(default_factory=list)  # those that need no import


def count(root: str) -> int:
    """Say how many memory files hold something, whether or not they were imported."""
    return len(find(root).memories)


def find(*roots: str) -> Found:
    """Files inside these vaults are left alone, since a copy would get around `ignore`."""
    found = Found()
    for host in hosts.load_all():
        try:
            files = past.memory_files(host)
        except OSError as error:
            found.problems.append(problem(Path(error.filename or host.folder), error))
            continue
        siblings = {file.path.stem.lower() for file in files}
        for file in files:
            if any(_lies_in(root, file.path) for root in roots):
                found.in_vault.append(shown(file.path))
                continue
            try:
                memory = _read(host, file, siblings)
            except (OSError, ValueError) as error:
                found.problems.append(problem(file.path, error))
                continue
            if memory:
                found.memories.append(memory)
            else:
                found.empty.append(shown(file.path))
    return found


def _lies_in(root: str, path: Path) -> bool:
    """Links, mounts and letter case give one folder many paths."""
    for folder in {*path.resolve().parents, *path.parents}:
        with contextlib.suppress(OSError):
            if folder.samefile(root):
                return True
    return False


def is_taken_back(origin: str, found: Found) -> bool:
    """If its whole folder is gone, the host or the project was removed, which retracts nothing."""
    if origin in found.empty:
        return True
    path = Path(origin).expanduser()
    try:
        path.lstat()
    except FileNotFoundError:
        return path.parent.is_dir()
    except OSError:
        pass  # nobody can tell
    return False


def problem(path: Path, error: Exception) -> Problem:
    return {"origin": shown(path), "cause": cause(error)}


def shown(path: Path) -> str:
    with contextlib.suppress(ValueError):
        path = "~" / path.relative_to(Path.home())
    return secrets.mask(readable(path.as_posix()))


def _read(host: HostSpec, file: past.MemoryFile, siblings: set[str]) -> Memory | None:
    status = file.path.stat()
    if status.st_size > MAX_TEXT_BYTES:
        raise ValueError("it is over the size limit of 1 MB")
    given = own_header.split(decode(file.path.read_bytes()).text, properties=False)
    body = given.body
    if file.section:
        body = memory_text.section(body, file.section)
    said = memory_text.without_pointers(body, siblings)
    if file.path.name.lower() == _INDEX or (memory_text.pieces(body) and not said):
        if not said:
            return None
        body = said
    description = _stated(given, "description")
    if description and description not in body:
        body = f"{description}\n\n{body}"
    if not given.values:  # a header that cannot be read stays as text
        body = own_header.with_code_block(body, given.block)
    if not memory_text.pieces(body):
        return None
    title = _stated(given, "title") or _stated(given, "name") or _title(host, file, body)
    return {
        "host": host.name,
        "origin": shown(file.path),
        "project": secrets.mask(readable(file.project)),
        "title": text.one_line(secrets.mask(title), _MAX_TITLE),
        "text": secrets.mask(body).strip("\n"),
        "as_of": dates.stamp(status.st_mtime)[:10],
    }


def _stated(given: own_header.Text, key: str) -> str:
    """Agents write a sentence without quotes, in which YAML would take " #412" for a comment."""
    bare = re.search(rf"(?im)^{key}:\s+?(?<=[ \t])([^\s\"'|>].*(?:\n[ \t]+\S.*)*)", given.block)
    if bare and given.values:
        return " ".join(bare[1].split())
    return header.Header(header.with_lower_keys(given.values)).text(key)


def _title(host: HostSpec, file: past.MemoryFile, body: str) -> str:
    if file.title:
        return file.title
    if file.section or file.path.name.lower() == _INDEX:
        if file.project:
            return f"{host.title}'s memory of {file.project}"
        return f"{host.title}'s memory"
    headings = blocks.headings(body.split("\n"))
    if headings and headings[0].level == 1 and headings[0].text:
        return headings[0].text
    return readable(file.path.stem).replace("_", " ")
