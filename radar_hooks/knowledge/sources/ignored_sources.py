"""A service tells its copies which cited notes `ignore` keeps from them, lest those seem gone.

Only the cited path is judged, so a copy does not learn which ignored notes exist.
"""

from radar_hooks.core.folding import fold
from radar_hooks.core.store import kinds, local
from radar_hooks.knowledge.sources import parse
from radar_hooks.vault.copies import recent
from radar_hooks.vault.files import ignoring
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.names import names
from radar_hooks.vault.note_set import NoteSet

FILE = kinds.IGNORED_SOURCES.path()  # one key to a line


def key(target: str) -> str:
    return local.key(fold(_path(target)))


def _path(target: str) -> str:
    return names.with_suffix(target.lstrip("/"))


def listed(notes: NoteSet) -> str:
    is_ignored = ignoring.rule(notes.vault)
    sources = [source for facts in notes.facts.values() for source in facts.get("_sources", ())]
    cited = filter(None, (parse.in_vault(source["resource"]) for source in sources))
    keys = {key(target) for target, _ in cited if is_ignored(_path(target))}
    return "".join(f"{one}\n" for one in sorted(keys))


def read(vault: Vault) -> set[str]:
    if not kinds.is_copy(vault.root):
        return set()
    return set((recent.content(vault.path(FILE)) or b"").decode(errors="replace").split())
