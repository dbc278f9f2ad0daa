"""Whether a vault in git is level with its remote, for `doctor` and the briefing."""

from __future__ import annotations

from radar_hooks.core import text
from radar_hooks.core.git.clone import Clone, Stopped, Upstream
from radar_hooks.core.store import kinds, local
from radar_hooks.index.fresh import recent_writes
from radar_hooks.knowledge.git import changes
from radar_hooks.vault.context import Context
from radar_hooks.vault.files import ignoring, listing


class Finding:
    def __init__(self, what: str, fix: str, is_fault: bool = True) -> None:
        self.what = what
        self.fix = fix
        self.is_fault = is_fault


def findings(context: Context, network_seconds: float = 0) -> list[Finding] | None:
    """Return None for a vault that git does not share. By default no remote is asked."""
    found = []
    last = local.read_json(kinds.GIT_SYNC.path(context.root))
    if context.is_git_synced and last.get("problem"):
        found.append(Finding(f"the last git sync stopped: {last['problem']}", last["fix"]))
    clone = Clone.around(context.root)
    if not clone or not (context.is_git_synced or _is_shared_by_hand(clone)):
        return found or None
    fix = "Run `radar-hooks sync`."
    if not context.is_git_synced:
        fix = f"Commit, pull and push in {clone.top}, or leave that to us with `--git-sync`."
    try:
        upstream = clone.upstream(clone.branch())
        if upstream:
            found += _distance(clone, upstream, "" if found else fix, network_seconds)
        elif not found:
            push = clone.command("push -u origin HEAD")
            found.append(Finding("the vault's git branch has no upstream", f"Run `{push}`."))
        return found + _uncommitted(context, clone, fix)
    except Stopped as error:
        return found or [Finding(error.message, error.fix)]


def _is_shared_by_hand(clone: Clone) -> bool:
    try:
        if not clone.ask("remote"):
            return False
        return not clone.prefix or bool(clone.ask("ls-files", "--", clone.pathspec))
    except Stopped:
        return False  # a machine without git may mount another one's clone


def _distance(clone: Clone, upstream: Upstream, fix: str, seconds: float) -> list[Finding]:
    fetched = clone.commit_of(upstream.tracking)
    ahead = _commits(clone, f"{fetched}..HEAD" if fetched else "HEAD")
    behind = _commits(clone, f"HEAD..{fetched}") if fetched else 0
    found = []
    if ahead:
        found.append(Finding(f"the vault has {text.count(ahead, 'unpushed git commit')}", fix))
    if behind:
        found.append(Finding(f"the vault is {text.count(behind, 'git commit')} behind", fix))
    elif seconds:
        asked = ("ls-remote", "--", upstream.remote, upstream.branch)
        done = clone.over_network(*asked, seconds=seconds)
        newest = done.stdout.decode(errors="replace").partition("\t")[0]
        if done.returncode:
            advice = f"Check that `{clone.command('fetch')}` works."
            found.append(Finding("the git remote does not answer", advice, is_fault=False))
        elif newest not in ("", fetched) and not clone.contains("HEAD", newest):
            found.append(Finding("the vault is behind its git remote", fix))
    return found


def _commits(clone: Clone, between: str) -> int:
    return int(clone.run("rev-list", "--count", between, "--", clone.pathspec))


def _uncommitted(context: Context, clone: Clone, fix: str) -> list[Finding]:
    """A person's drafts are no fault, unlike our own writes that nobody commits."""
    vault = context.vault
    changed = [path for path in changes.in_vault(clone) if listing.is_note(path)]
    notes = {path for path in changed if not path.startswith((".", "reports/"))}
    if notes:
        is_ignored = ignoring.rule(vault)
        notes = {path for path in notes if not is_ignored(path)}
    if not notes:
        return []
    what = f"other machines lack the uncommitted changes in {text.count(len(notes), 'note')}"
    if context.is_git_synced:
        fix = f"Commit your own edits in {clone.top} when you are done."
        return [Finding(what, fix, is_fault=False)]
    written = recent_writes.announced(recent_writes.files(vault))
    return [Finding(what, fix, is_fault=any(write.path in notes for write in written))]
