"""Pull and push. A merge is made away from the working tree, which then only moves forward."""

import time
from typing import TypedDict

from radar_hooks.core.git.clone import Clone, Stopped, Upstream, failure
from radar_hooks.core.store import kinds
from radar_hooks.knowledge.git import committing, pulling, withheld
from radar_hooks.vault.marker import Vault

_ROUNDS = 4  # another machine may push between our fetch and our push


class Counts(TypedDict):
    committed: int  # files
    pulled: int  # files
    pushed: int  # commits


class Exchange:
    def __init__(self, vault: Vault, clone: Clone, give_up: float, merge: pulling.Merge) -> None:
        self._vault = vault
        self._clone = clone
        self._give_up = give_up  # by the monotonic clock; it limits only the network
        self._merge_draft = merge
        self._may_send = not vault.viewer.is_read_only
        self.counts = Counts(committed=0, pulled=0, pushed=0)
        self.has_pulled = False  # all that the remote had, whatever came of the push

    def run(self) -> None:
        clone = self._clone
        self._commit()
        branch = clone.branch()
        upstream = clone.upstream(branch)
        if not upstream:
            fix = f"Give it one: `{clone.command('push -u origin HEAD')}`."
            raise Stopped("the vault's branch has no upstream", fix)
        theirs = self._fetch(upstream)
        for remaining in reversed(range(_ROUNDS)):
            try:
                self._round(branch, upstream, theirs)
                return
            except Stopped:
                earlier = theirs
                if remaining:
                    theirs = self._fetch(upstream)
                committed = self._commit()  # it also finishes a pull that stopped halfway
                if theirs == earlier and not committed:
                    raise
        raise Stopped("the vault kept changing", "Run `radar-hooks sync` again.")

    def _commit(self) -> int:
        branch = self._clone.branch()
        self.counts["pulled"] += pulling.finish_earlier(
            self._vault, self._clone, branch, self._merge_draft
        )
        count = committing.commit(self._vault, self._clone, branch) if self._may_send else 0
        self.counts["committed"] += count
        return count

    def _round(self, branch: str, upstream: Upstream, theirs: str) -> None:
        """A pull that must wait does not hold up the push, nor the other way round."""
        self.has_pulled = False
        ours = self._clone.commit_of(branch)
        merged = self._merge(ours, theirs)
        try:
            if merged != ours:
                pull = pulling.Pull(self._vault, self._clone, branch, merged, self._merge_draft)
                self.counts["pulled"] += pull.run()
            self.has_pulled = True
        finally:
            if merged != theirs and self._may_send:
                self._push(upstream, theirs, merged)

    def _network(self, *args: str) -> None:
        seconds = max(1, self._give_up - time.monotonic())
        done = self._clone.over_network(*args, seconds=seconds)
        if done.returncode:
            command = self._clone.command(args[0])
            fix = f"We keep trying. Once online, check that `{command}` works without a question."
            raise failure(done, fix)

    def _fetch(self, upstream: Upstream) -> str:
        clone = self._clone
        seen = clone.commit_of(_seen(upstream)) or clone.commit_of(upstream.tracking)
        if seen:
            clone.run("update-ref", _seen(upstream), seen)
        options = ("--quiet", "--no-write-fetch-head", "--recurse-submodules=no")
        self._network("fetch", *options, "--", upstream.remote)
        theirs = clone.commit_of(upstream.tracking)
        if seen and not clone.contains(theirs, seen):
            self._refuse_dropped(upstream, seen, theirs)
        if theirs:
            clone.run("update-ref", _seen(upstream), theirs)
        return theirs

    def _refuse_dropped(self, upstream: Upstream, seen: str, theirs: str) -> None:
        """Somebody may have cut a secret out of the history, which a merge would bring back."""
        clone = self._clone
        shared = clone.ask("merge-base", "HEAD", seen)
        if shared and not clone.contains(theirs, shared):
            rebase = clone.command(f"rebase --onto {upstream.tracking} {shared[:12]}")
            fix = f"To follow it, run `{rebase}`. If it was a mistake, push by hand."
            raise Stopped("the remote's history was rewritten", fix)

    def _merge(self, ours: str, theirs: str) -> str:
        clone = self._clone
        if not theirs or clone.contains(ours, theirs):
            return ours
        if clone.contains(theirs, ours):
            return theirs
        machine = self._vault.viewer.machine
        tree = self._merged_tree(ours, theirs)
        return clone.make_commit(tree, [ours, theirs], f"Merge notes on {machine}", machine)

    def _merged_tree(self, ours: str, theirs: str) -> str:
        """`merge-tree` would need no folder, but came only with git 2.38, after Ubuntu 22.04."""
        clone = self._clone
        # There is no base if two clones of an empty repository have each made a first commit.
        bases = clone.ask("merge-base", "--all", ours, theirs).split()
        with clone.scratch() as scratch:
            apart = clone.apart(scratch, "merged")
            clone.run("read-tree", ours, env=apart)
            done = clone.attempt("merge-recursive", *bases, "--", ours, theirs, env=apart)
            if not done.returncode:
                return clone.run("write-tree", env=apart)
            unmerged = clone.run("ls-files", "-z", "--unmerged", env=apart).split("\0")[:-1]
        if done.returncode != 1:
            raise failure(done, f"Look into it with `{clone.command('status')}`.")
        names = sorted({entry.partition("\t")[2] for entry in unmerged})
        listed = withheld.listed(self._vault, clone, names)
        pull = clone.command("pull --no-rebase")
        raise Stopped(
            f"changes here and on the remote conflict in {listed}",
            f"Both sides are kept. Run `{pull}`, mend the files that it names, "
            "`git add` and `git commit` them, and run `radar-hooks sync`.",
        )

    def _push(self, upstream: Upstream, theirs: str, merged: str) -> None:
        clone = self._clone
        unpushed = f"{theirs}..{merged}" if theirs else merged
        self._refuse_foreign(unpushed)
        if theirs:
            self._refuse_redacted(theirs, unpushed)
        count = int(clone.run("rev-list", "--count", unpushed))
        options = ("--quiet", "--no-follow-tags", "--no-signed", "--recurse-submodules=no")
        self._network("push", *options, "--", upstream.remote, f"{merged}:{upstream.branch}")
        clone.run("update-ref", _seen(upstream), merged)
        self.counts["pushed"] += count

    def _refuse_foreign(self, unpushed: str) -> None:
        """A push takes the person's commits along, so we look at what they hold."""
        clone = self._clone
        touched = ("log", "--format=", "--name-only", "--no-renames", unpushed)
        fix = f"Push them yourself if you mean to: `{clone.command('push')}`."
        if not all(name.startswith(clone.prefix) for name in clone.names(*touched)):
            raise Stopped("unpushed commits change files outside the vault", fix)
        private = withheld.Withheld(self._vault, clone)
        for name in set(clone.names(*touched, "--diff-filter=d")):
            if private.is_private(name.removeprefix(clone.prefix)):
                raise Stopped("unpushed commits hold an ignored or private note", fix)

    def _refuse_redacted(self, theirs: str, unpushed: str) -> None:
        """A secret that was redacted before it left this machine need never leave it."""
        clone = self._clone
        sign = f":(literal){clone.prefix}{kinds.REDACTIONS.path()}"
        redaction = clone.run(
            "rev-list", "-1", "--full-history", "--no-merges", unpushed, "--", sign
        )
        if redaction and not clone.contains(theirs, f"{redaction}^"):
            shared = clone.run("merge-base", "HEAD", theirs)
            squash = clone.command(f"reset --soft {shared[:12]}")
            fix = f"Run `{squash}` and `{clone.command('commit -m Notes')}` to make them one."
            raise Stopped("unpushed commits may hold text that has since been redacted", fix)


def _seen(upstream: Upstream) -> str:
    """Return our ref for what the remote last held. The person's fetches do not move it."""
    return upstream.tracking.replace("refs/", "refs/radar/", 1)
