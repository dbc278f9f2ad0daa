"""Whether a vault in git is level with its remote, for `doctor` and the briefing."""

from __future__ import annotations

from collections.abc import Iterable

from radar_hooks.core import text
from radar_hooks.core.git.clone import Clone, Stopped, Upstream
from radar_hooks.core.store import kinds, local
from radar_hooks.index.fresh import recent_writes
from radar_hooks.knowledge.git import changes
from radar_hooks.vault import marker
from radar_hooks.vault.context import Context
from radar_hooks.vault.copies import recent
from radar_hooks.vault.files import ignoring, listing
from radar_hooks.vault.markdown import marks
from radar_hooks.vault.marker import Vault

_MAX_BYTES = 400
_NETWORK_SECONDS = 10


class Finding:
    def __init__(self, what: str, fix: str, is_fault: bool = True, is_draft: bool = False) -> None:
        self.what = what
        self.fix = fix
        self.is_fault = is_fault
        self.is_draft = is_draft  # the person knows of it, so the briefing is silent


def lines(context: Context) -> list[str]:
    """Return one line for the briefing, if there is anything to say."""
    found = [one for one in findings(context) or [] if not one.is_draft]
    if not found:
        return []
    what = text.one_line("; ".join(one.what.rstrip(".") for one in found), _MAX_BYTES)
    return [f"Git: {what}. For the user: {found[0].fix}"]


def ask_remote(context: Context) -> bool:
    """Note the remote's newest commit, and fetch nothing. Return False if it does not answer."""
    clone = Clone.around(context.root)
    if not clone or not _has_remote(clone):
        return True
    try:
        upstream = clone.upstream(clone.branch())
    except Stopped:
        return True  # `findings` says why
    if not upstream:
        return True
    fetched = clone.commit_of(upstream.tracking)
    asked = ("ls-remote", "--", upstream.remote, upstream.branch)
    done = clone.over_network(*asked, seconds=_NETWORK_SECONDS)
    newest = done.stdout.decode(errors="replace").partition("\t")[0]
    if newest:
        told = {"fetched": fetched, "newest": newest}  # it holds until the next fetch
        local.write_json(kinds.GIT_REMOTE.path(context.root), told)
    return not done.returncode


def findings(context: Context) -> list[Finding] | None:
    """Return None for a vault that git does not share. No remote is asked."""
    found = []
    last = local.read_json(kinds.GIT_SYNC.path(context.root))
    if context.is_git_synced and last.get("problem"):
        found.append(Finding(f"the last git sync stopped: {last['problem']}", last["fix"]))
    clone = Clone.around(context.root)
    if not clone or not (context.is_git_synced or _has_remote(clone)):
        return found or None
    fix = "Run `radar-hooks sync`."
    if found:
        fix = found[0].fix  # another sync would stop at the same place
    if not context.is_git_synced:
        fix = f"Commit, pull and push in {clone.top}, or leave that to us with `--git-sync`."
    try:
        upstream = clone.upstream(clone.branch())
        if upstream:
            # Unless a sync has stopped, the next one is about to close the gap.
            is_fault = bool(found) or not context.is_git_synced
            gaps = _gaps(clone, upstream)
            found += [Finding(gap, fix, is_fault) for gap in gaps]
        elif not found:
            push = clone.command("push -u origin HEAD")
            found.append(Finding("the vault's git branch has no upstream", f"Run `{push}`."))
        changed = changes.in_vault(clone)
        if marker.MARKER in changed and context.vault.settings["ignore"]:
            what = f"{marker.MARKER} is uncommitted, so other machines may show what it ignores"
            found.append(Finding(what, f"Commit it in {clone.top}, and push or sync."))
        if changed and clone.ask("for-each-ref", changes.PULLING):  # these are not the person's
            unfinished = Finding("a pull is unfinished", "Run `radar-hooks sync`.", is_fault=False)
            return [*found, unfinished]
        return found + _uncommitted(context, clone, changed, fix)
    except Stopped as error:
        return found or [Finding(error.message, error.fix)]


def _has_remote(clone: Clone) -> bool:
    try:
        if not clone.ask("remote"):
            return False
        return not clone.prefix or bool(clone.ask("ls-files", "--", clone.pathspec))
    except Stopped:
        return False  # a machine without git may mount another one's clone


def _gaps(clone: Clone, upstream: Upstream) -> list[str]:
    told = local.read_json(kinds.GIT_REMOTE.path(clone.root))
    fetched = clone.commit_of(upstream.tracking)
    ahead = _commits(clone, f"{fetched}..HEAD" if fetched else "HEAD")
    behind = _commits(clone, f"HEAD..{fetched}") if fetched else 0
    gaps = []
    if ahead:
        gaps.append(f"the vault has {text.count(ahead, 'unpushed commit')}")
    if behind:
        gaps.append(f"the vault is {text.count(behind, 'commit')} behind its remote")
    elif told.get("fetched") == fetched and not clone.contains("HEAD", told["newest"]):
        gaps.append("the vault is behind its remote")
    return gaps


def _commits(clone: Clone, between: str) -> int:
    return int(clone.run("rev-list", "--count", between, "--", clone.pathspec))


def _uncommitted(context: Context, clone: Clone, changed: Iterable[str], fix: str) -> list[Finding]:
    """A person's drafts are no fault, unlike our own writes that nobody commits."""
    vault = context.vault
    notes = {path for path in changed if listing.is_note(path) and "/." not in f"/{path}"}
    if notes:
        is_ignored = ignoring.rule(vault)
        notes = {path for path in notes if not is_ignored(path)}
    if not notes:
        return []
    what = f"other machines lack the uncommitted changes in {text.count(len(notes), 'note')}"
    announced = recent_writes.announced(recent_writes.files(vault))
    written = notes.intersection(write.path for write in announced)
    if context.is_git_synced:
        fix = f"Commit your own edits in {clone.top} when you are done."
        is_draft = not any(_holds_up_an_entry(vault, clone, path) for path in written)
        return [Finding(what, fix, is_fault=False, is_draft=is_draft)]
    return [Finding(what, fix, is_fault=bool(written), is_draft=not written)]


def _holds_up_an_entry(vault: Vault, clone: Clone, path: str) -> bool:
    """We cannot commit what we add to a note that is untracked or has staged changes."""
    committed = clone.attempt("cat-file", "blob", f"HEAD:{clone.prefix}{path}").stdout
    present = recent.content(vault.path(path)) or b""
    return _count_marks(present) > _count_marks(committed)


def _count_marks(data: bytes) -> int:
    return data.replace(b"\0", b"").count(marks.START.encode())  # UTF-16 pads each letter
