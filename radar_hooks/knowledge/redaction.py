"""Take a leaked secret out of a note, its earlier versions and the indexes: the one thing that removes text."""

import shutil
from typing import Any

from radar_hooks.base import local, secrets
from radar_hooks.base.errors import Refused
from radar_hooks.knowledge import editing
from radar_hooks.search import indexer
from radar_hooks.vault import names, splice, versions
from radar_hooks.vault.writer import Writer

_MIN_CHARS = 4


def redact(writer: Writer, note: str, texts: list[str]) -> dict[str, Any]:
    """Without `texts`, whatever looks like a secret."""
    writer.actor.require_person("redact")
    if any(len(text) < _MIN_CHARS for text in texts):
        raise Refused(f"a text of under {_MIN_CHARS} characters would be cut from many words", "Give the whole secret.")
    path = names.resolve(writer.vault, note)

    def clean(raw: str, newline: str) -> str:
        for text in texts:
            raw = raw.replace(text, secrets.MASK)
        return raw if texts else secrets.mask(raw)

    def scrub(file: str) -> dict[str, Any]:
        return writer.rewrite(file, lambda old: splice.apply(file, old, clean), keep=False)

    result = scrub(path)
    others = [version.path for version in versions.of(writer.vault, path)]
    others += [names.setters_path(path)] if editing.setters(writer.vault, path) else []
    cleaned = sum(scrub(other)["changed"] for other in others)
    if not result["changed"] and not cleaned:
        what = "that text" if texts else "anything that looks like a secret"
        raise Refused(f"neither {path} nor its versions hold {what}", "Pass the exact text on stdin.")
    writer.rewrite(indexer.REDACTIONS, lambda _: writer.id.encode(), keep=False)
    shutil.rmtree(local.state_path("snapshots"), ignore_errors=True)
    in_name = any(names.file_name(text, "").removesuffix("-.md") in path.lower() for text in texts)
    warnings = [f"the file name still holds it. Rename it: radar-hooks move {path} NEW.md, then index --rebuild"]
    return {**result, "versions": cleaned, "warnings": warnings if in_name else []}
