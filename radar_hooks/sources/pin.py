"""From `--cite REF` to a source with its version. Git is asked where the command runs; notes where it is written."""

import contextlib
import os
import re
import unicodedata

from radar_hooks.base import git, worktrees
from radar_hooks.base.errors import Refused, Unreachable
from radar_hooks.sources import fingerprints, parse
from radar_hooks.sources.parse import InGit, Source
from radar_hooks.vault import links, names
from radar_hooks.vault.marker import Vault

_LINES = re.compile(r"(.+?)(?::|#L)(\d+)(?:-L?(\d+))?")
_FORMS = "Cite a note, note.md#Heading, file.py:10-20, a commit or a URL."


def prepare(references: list[str] | tuple[str, ...] | None, cwd: str) -> list[Source]:
    prepared = []
    for reference in references or ():
        named = re.fullmatch(r"([\w-]{1,40})=(.+)", reference.strip())
        name, reference = named.groups() if named else ("", reference.strip())
        prepared.append({"id": name, **(_from_git(reference, cwd) or {"resource": reference})})
    return prepared


def _from_git(reference: str, cwd: str) -> Source | None:
    if not cwd or parse.URL.match(reference):
        return None
    if sha := re.fullmatch(r"(?:commit:)?([0-9a-f]{7,64})", reference):
        return _from_commit(sha[1], cwd)
    lines = _LINES.fullmatch(reference)
    path = os.path.join(cwd, os.path.expanduser(lines[1] if lines else reference))
    if not os.path.isfile(path) or (not lines and _is_in_a_vault(path)):
        return None
    path = os.path.realpath(path)
    tree = worktrees.top_of(os.path.dirname(path))
    if not tree or not (repository := git.remember(tree)):
        raise Refused(f"cannot cite {reference}: it is in no git repository with a commit", _FORMS)
    file = unicodedata.normalize("NFC", os.path.relpath(path, tree).replace(os.sep, "/"))
    if re.search(r"[\ud800-\udfff]", file):
        raise Refused(
            f"cannot cite {reference!a}: its name is not UTF-8",
            "Rename the file, or cite a commit.",
        )
    return pin_file(
        InGit(repository, "", file, *((int(lines[2]), int(lines[3] or lines[2])) if lines else ())),
        path,
    )


def _from_commit(name: str, cwd: str) -> Source | None:
    """The repository around the working folder is asked first. One that cannot be read is passed over."""
    here = worktrees.top_of(cwd)
    failure = None
    for top in dict.fromkeys(filter(None, [here, *git.known().values()])):
        try:
            if full := git.commit(top, name):
                return {
                    "resource": InGit(git.remember(top), full).resource,
                    "version": f"git:{full}",
                }
        except Unreachable as error:
            if top == here:
                failure = error
    if failure:
        raise failure
    return None


def _is_in_a_vault(path: str) -> bool:
    while path != (path := os.path.dirname(path)):
        if os.path.isdir(os.path.join(path, ".radar")):
            return True
    return False


def pin_file(place: InGit, path: str) -> Source:
    pinned = _pinned_file(place, path)
    if checkout := worktrees.top_of(os.path.dirname(path)):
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
    pinned = {"resource": place.resource} | ({"head": f"git:{head}"} if head else {})
    if not place.first and not place.last:
        return {**pinned, "version": fingerprints.lines_version(lines)}
    if not 1 <= place.first <= place.last <= len(lines):
        raise Refused(
            f"cannot cite lines {place.first}-{place.last} of {place.file}: it has {len(lines)}",
            _FORMS,
        )
    version = fingerprints.lines_version(lines[place.first - 1 : place.last])
    around = fingerprints.anchors(lines, place.first - 1, place.last)
    return {**pinned, "version": version, "around": around}


def pin_note(vault: Vault, path: str, heading: str) -> Source:
    note = names.read_note(vault, path)
    if note.generated:
        raise Refused(f"cannot cite {path}: it is a generated page", "Cite what it was made from.")
    if not (version := fingerprints.note_version(note, heading)):
        raise Refused(f"cannot cite {path}#{heading}: it has no such heading", _FORMS)
    resource = unicodedata.normalize("NFC", f"/{path}#{heading}".removesuffix("#"))
    # The id finds the note again after it was filed elsewhere.
    return {"resource": resource, "version": version} | (
        {"note": own} if (own := note.header.text("id")) else {}
    )


def pin(vault: Vault, prepared: list[Source], existing: list[Source]) -> list[Source]:
    """The existing sources, with these added or pinned anew."""
    pinned = list(existing)
    for entry in prepared:
        if note := parse.in_vault(entry["resource"]):
            try:
                entry = {
                    **entry,
                    **pin_note(
                        vault,
                        names.resolve(vault, note[0].removeprefix(_rooted(note[0], vault))),
                        note[1],
                    ),
                }
            except names.NoSuchNote as error:
                raise Refused(
                    f"cannot cite {entry['resource']}: it is no note, file or commit here", _FORMS
                ) from error
        elif parse.URL.match(entry["resource"]):
            entry = {**entry, "resource": re.sub(r"(?<=://)[^/@]*@", "", entry["resource"])}
        same = [
            old
            for old in pinned
            if old["resource"] == entry["resource"] or old["id"] == entry["id"]
        ]
        name = entry["id"] or (same[0]["id"] if same else _free_id(entry["resource"], pinned))
        pinned = [old for old in pinned if old["id"] != name] + [{**entry, "id": name}]
    return pinned


def _rooted(target: str, vault: Vault) -> str:
    """A leading slash means the vault's root, unless the path spells that root out."""
    return "" if target.startswith(vault.root) else "/"


def _free_id(resource: str, taken: list[Source]) -> str:
    place = parse.in_git(resource)
    stem = (
        place.commit[:7]
        if place and place.commit
        else resource.partition("#")[0].rstrip("/").rpartition("/")[2]
    )
    stem = re.sub(r"(?:-[0-9a-f]{6})?\.\w+$", "", stem)
    stem = re.sub(r"[^\w-]+", "-", stem.lower())[:40].strip("-") or "source"
    options = (stem, *(f"{stem}-{number}" for number in range(2, len(taken) + 3)))
    return next(name for name in options if all(entry["id"] != name for entry in taken))


def with_footnotes(body: str, entries: list[Source]) -> str:
    """Define the footnotes that the text uses, so that Obsidian shows them."""
    used = parse.footnotes(body.split("\n"))
    lines = []
    for entry in entries:
        if entry["id"].lower() in used and f"[^{entry['id']}]:" not in body:
            note = parse.in_vault(entry["resource"])
            link = (
                links.to(note[0].lstrip("/"))[:-2] + f"#{note[1]}]]".replace("#]]", "]]")
                if note
                else ""
            )
            lines.append(f"[^{entry['id']}]: {link or entry['resource']}")
    return "\n".join([body, "", *lines]) if lines else body
