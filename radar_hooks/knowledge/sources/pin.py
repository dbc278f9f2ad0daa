"""From `--cite REF` to a source with its version.

Git is asked where the command runs, and notes are looked up where the write happens.
"""

import contextlib
import os
import re
import unicodedata

from radar_hooks.core import lazy_re
from radar_hooks.core.errors import Refused, Unreachable
from radar_hooks.core.git import git, worktrees
from radar_hooks.core.texts import at_desk
from radar_hooks.core.texts import sources as texts
from radar_hooks.knowledge.sources import fingerprints, parse
from radar_hooks.knowledge.sources.parse import InGit, Source
from radar_hooks.vault import choice
from radar_hooks.vault.context import Context
from radar_hooks.vault.markdown.links import unwrapped
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.names import links, lookup, names, outside

_LINES = lazy_re.compile(r"(.+?)(?::|#L)(\d+)(?:-L?(\d+))?")
_FORMS = "Cite a note, note.md#Heading, file.py:10-20, a commit or a URL."


def prepare(context: Context, references: list[str] | tuple[str, ...] | None) -> list[Source]:
    prepared = []
    for reference in references or ():
        name = ""
        reference = reference.strip()
        named = re.fullmatch(r"([\w-]{1,40})=(.+)", reference)
        if named:
            name, reference = named.groups()
        reference = choice.own(context, reference)
        source = _from_git(context, reference) or {"resource": reference}
        prepared.append({"id": name, **source})
    return prepared


def _from_git(context: Context, reference: str) -> Source | None:
    if not context.folder or parse.URL.match(reference):
        return None
    sha = re.fullmatch(r"(?:commit:)?([0-9a-f]{7,64})", reference)
    if sha:
        return _from_commit(context, sha[1])
    name = reference
    first = last = 0
    lines = _LINES.fullmatch(reference)
    if lines:
        name = lines[1]
        first = int(lines[2])
        last = int(lines[3] or first)
    path = os.path.join(context.folder, os.path.expanduser(name))
    if not os.path.isfile(path) or (not lines and outside.vault_around(path)):
        return None
    choice.check_file(context, path)
    path = os.path.realpath(path)
    outside.check_not_ignored(path)  # a short line can be guessed from its fingerprint
    tree = worktrees.top_of(os.path.dirname(path))
    repository = ""
    if tree:
        repository = git.remember(tree, context.config["projects"])
    if not tree or not repository:
        raise Refused(
            at_desk.NOT_CITABLE.instead_of(
                f"cannot cite {reference}: it is in no git repository with a commit",
                source=reference,
            ),
            _FORMS,
        )
    file = unicodedata.normalize("NFC", os.path.relpath(path, tree).replace(os.sep, "/"))
    if re.search(r"[\ud800-\udfff]", file):
        raise Refused(
            f"cannot cite {reference!a}: its name is not UTF-8",
            "Rename the file, or cite a commit.",
        )
    return pin_file(InGit(repository, file=file, first=first, last=last), path)


def _from_commit(context: Context, name: str) -> Source | None:
    """Ask the working folder's repository first, and pass over any that cannot be read."""
    here = worktrees.top_of(context.folder)
    failure = None
    for top in dict.fromkeys(filter(None, [here, *git.known().values()])):
        try:
            full = git.commit(top, name)
            if full:
                return {
                    "resource": InGit(git.remember(top, context.config["projects"]), full).resource,
                    "version": f"git:{full}",
                }
        except Unreachable as error:
            if top == here:
                failure = error
    if failure:
        raise failure
    return None


def pin_file(place: InGit, path: str) -> Source:
    pinned = _pinned_file(place, path)
    checkout = worktrees.top_of(os.path.dirname(path))
    if checkout:
        with contextlib.suppress(OSError):  # a sandbox may forbid it
            place.remember_origin(pinned, checkout)
    return pinned


def _pinned_file(place: InGit, path: str) -> Source:
    try:
        lines = parse.file_lines(path)
    except ValueError as error:
        raise Refused(f"cannot cite {place.file}: {error}", _FORMS) from error
    # By this commit another clone can tell being behind from a change.
    head = git.git(os.path.dirname(path), "rev-parse", "--verify", "--quiet", "HEAD")
    pinned = {"resource": place.resource}
    if head:
        pinned["head"] = f"git:{head}"
    if not place.first and not place.last:
        return {**pinned, "version": fingerprints.lines_version(lines)}
    if not 1 <= place.first <= place.last <= len(lines):
        raise Refused(
            at_desk.TOO_FEW_LINES.instead_of(
                f"cannot cite lines {place.first}-{place.last} of {place.file}: "
                f"it has {len(lines)}",
                path=place.file,
                count=len(lines),
            ),
            _FORMS,
        )
    version = fingerprints.lines_version(lines[place.first - 1 : place.last])
    around = fingerprints.anchors(lines, place.first - 1, place.last)
    return {**pinned, "version": version, "around": around}


def pin_note(vault: Vault, path: str, heading: str) -> Source:
    note = names.read_note(vault, path)
    if note.generated:
        raise Refused(
            at_desk.CITES_GENERATED.instead_of(
                f"cannot cite {path}: it is a generated page", path=path
            ),
            "Cite what it was made from.",
        )
    version = fingerprints.note_version(note, heading)
    if not version:
        message = f"cannot cite {path}#{heading}: it has no such heading"
        raise Refused(texts.CANNOT_CITE.instead_of(message, source=f"{path}#{heading}"), _FORMS)
    resource = unicodedata.normalize("NFC", f"/{path}#{heading}".removesuffix("#"))
    pinned = {"resource": resource, "version": version}
    if note.header.text("id"):  # it finds the note again after it was filed elsewhere
        pinned["note"] = note.header.text("id")
    return pinned


def pin(vault: Vault, prepared: list[Source], existing: list[Source]) -> list[Source]:
    """Return the existing sources, with these added or pinned anew."""
    pinned = list(existing)
    for given in prepared:
        entry = _completed(vault, given)
        name = entry["id"] or _id_for(entry["resource"], pinned)
        pinned = [old for old in pinned if old["id"] != name]
        pinned.append({**entry, "id": name})
    return pinned


def _completed(vault: Vault, entry: Source) -> Source:
    """Give a note its version, and take the credentials out of a URL."""
    resource = entry["resource"]
    if parse.URL.match(resource):
        return {**entry, "resource": re.sub(r"(?<=://)[^/@]*@", "", resource)}
    if not parse.in_vault(resource):
        return entry
    name = unwrapped(resource)
    if not name.startswith(vault.root):
        name = name.removeprefix("/")  # a leading slash means the vault's root
    try:
        path, heading = lookup.resolve_with_heading(vault, name)
    except names.NoSuchNote as error:
        message = f"cannot cite {resource}: it is no note, file or commit here"
        if error.close:
            message += f"; the closest: {', '.join(error.close)}"
        raise Refused(texts.CANNOT_CITE.instead_of(message, source=resource), _FORMS) from error
    return {**entry, **pin_note(vault, path, heading)}


def _id_for(resource: str, taken: list[Source]) -> str:
    for entry in taken:
        if entry["resource"] == resource:
            return str(entry["id"])
    stem = resource.partition("#")[0].rstrip("/").rpartition("/")[2]
    place = parse.in_git(resource)
    if place and place.commit:
        stem = place.commit[:7]
    stem = re.sub(r"(?:-[0-9a-f]{6})?\.\w+$", "", stem)
    stem = re.sub(r"[^\w-]+", "-", stem.lower())[:40].strip("-") or "source"
    name = stem
    number = 1
    while any(entry["id"] == name for entry in taken):
        number += 1
        name = f"{stem}-{number}"
    return name


def with_footnotes(body: str, entries: list[Source]) -> str:
    """Define the footnotes that the text uses, so that Obsidian shows them."""
    used = parse.footnotes(body.split("\n"))
    lines = []
    for entry in entries:
        if entry["id"].lower() in used and f"[^{entry['id']}]:" not in body:
            lines.append(footnote(entry))
    if not lines:
        return body
    return "\n".join([body, "", *lines])


def footnote(entry: Source) -> str:
    return f"[^{entry['id']}]: {_as_link(entry['resource'])}"


def _as_link(resource: str) -> str:
    note = parse.in_vault(resource)
    if not note:
        return resource
    target, heading = note
    link = links.to(target.lstrip("/"))
    if heading:
        return f"{link.removesuffix(']]')}#{heading}]]"
    return link
