"""Hold a command once if a note warns against it, and bring a file's note with its first result."""

from __future__ import annotations

import os

from radar_hooks import hosts
from radar_hooks.core import folding, text
from radar_hooks.core.store import local, usage
from radar_hooks.hooks import conversation
from radar_hooks.index.triggers import table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.core.texts import Text
    from radar_hooks.hooks.records import Job
    from radar_hooks.hosts.records import HookEvent
    from radar_hooks.hosts.results import HookResult
    from radar_hooks.index.records import Trigger, TriggerRow
    from radar_hooks.vault.context import Context
    from radar_hooks.vault.marker import Vault

MAX_HOLDS = 10  # in one conversation; further warnings come after the call
_MAX_QUOTED = 3  # notes for one call
_MAX_LINE_BYTES = 1800
_MAX_MESSAGE_BYTES = 600
_MAX_REREAD_BYTES = 200_000
_SHARE = 0.6  # of the time, so that a vault that stalls leaves some for a failed command


class _Match:
    def __init__(self, context: Context, row: TriggerRow, trigger: Trigger, is_run: bool) -> None:
        self.context = context
        self.name = context.full_name(row["path"])
        self.row = row
        self.trigger = trigger
        self.is_run = is_run
        # A note comes once for all its files, but each of its commands is held.
        self.key = local.key(f"{self.name}\n{trigger['when'] if is_run else trigger['line']}")


class _Call:
    """What one tool call runs and touches."""

    def __init__(self, event: HookEvent, environment: dict[str, str], with_files: bool) -> None:
        from radar_hooks.hooks.guard import shell_script
        from radar_hooks.hooks.tool import runs

        cwd = event["cwd"]
        effects = shell_script.effects_of(event["command"], cwd, environment, event["powershell"])
        self._cwd = cwd
        self._runs = runs.runs_of(effects.calls)
        self._files: list[str] = []
        if with_files:
            given = [os.path.expanduser(path) for path in event["paths"] + event["read_paths"]]
            self._files += [os.path.join(cwd, path) for path in given]
            self._files += runs.files_read(effects.calls) + effects.written + effects.removed
            self._files += [destination for _, destination in effects.copied]

    def matches(self, row: TriggerRow) -> list[tuple[Trigger, bool]]:
        """Return the triggers that are met, and whether by a command that runs."""
        from radar_hooks.hooks.tool import runs

        found = []
        for trigger in row["facts"].get("_triggers", []):
            when = trigger["when"]
            advice = trigger["remedies"], trigger["precautions"]
            if trigger["is_command"] and runs.meets(self._runs, when, *advice):
                found.append((trigger, True))
            elif trigger["is_path"] and any(
                _is_file(path, when, self._cwd) for path in self._files
            ):
                found.append((trigger, False))
        return found


def hold(context: Context, event: HookEvent, job: Job) -> HookResult:
    wire = hosts.find(job["host"])
    if event["tool"] in wire.write_tools and not wire.calls_after_edits:
        return notes_after(context, event, job)  # the host adds them to the edit's result
    if not context.config["holds"] or not event["command"] or job["probe"]:
        return {"outcome": "ok"}
    matches, error = _matches(context, event, job, job["environment"], with_files=False)
    return _with_error(_hold(context, event, matches), error)


def _hold(context: Context, event: HookEvent, matches: list[_Match]) -> HookResult:
    if not matches:
        return {"outcome": "ok"}
    record = conversation.Record(context.root, conversation.key_of(context.root, event))
    new = _take_new(matches, record)
    if not new or record.stored["holds"] >= MAX_HOLDS:
        for root, notes in _by_vault(matches).items():
            usage.repeated(root, conversation.key_of(root, event), list(notes))
        return {"outcome": "ok"}
    from radar_hooks.core.texts import openings, triggers

    reason = _quoted(openings.HELD, new)
    reason += "\n" + triggers.PASSES_NOW.say(new[0].context.vault.settings["language"])
    record.stored["holds"] += 1
    record.save()  # before the denial: if this fails, the call would be held for ever
    for root, notes in _by_vault(new).items():
        usage.warned(root, conversation.key_of(root, event), "hold", notes)
    return {"outcome": "held", "deny": reason, "hits": len(new)}


def notes_after(context: Context, event: HookEvent, job: Job) -> HookResult:
    """Bring the notes of the call's files, and of a command that was not held."""
    matches, error = _matches(context, event, job, dict(os.environ), with_files=True)
    return _with_error(_notes(context, event, matches), error)


def _with_error(result: HookResult, error: str) -> HookResult:
    if error:
        result["error"] = error
    return result


def _notes(context: Context, event: HookEvent, matches: list[_Match]) -> HookResult:
    if not matches:
        return {"outcome": "ok"}
    record = conversation.Record(context.root, conversation.key_of(context.root, event))
    new = _take_new(matches, record)
    if not new:
        return {"outcome": "ok"}
    from radar_hooks.core.texts import openings

    quoted = _quoted(openings.TRIGGERED, new)
    result: HookResult = {"outcome": "noted", "context": quoted, "hits": len(new)}
    try:
        record.save()
    except OSError:
        pass  # a repeated note is better than a missing one
    if context.config["show_paths"]:
        paths = ", ".join(dict.fromkeys([match.name for match in new]))
        result["message"] = "radar: " + text.one_line(paths, _MAX_MESSAGE_BYTES)
    return result


def _matches(
    context: Context, event: HookEvent, job: Job, environment: dict[str, str], with_files: bool
) -> tuple[list[_Match], str]:
    """Match the table's notes, and ask the drive whether they still say so. Say who failed."""
    named = [event["command"], *event["paths"], *event["read_paths"]]
    if not any(named) or not event["conversation"]:
        return [], ""
    said = " ".join([event["cwd"], *named])
    rows = {one: table.rows_for(one.root, said) for one in context.in_scope()}
    if not any(rows.values()):
        return [], ""
    call = _Call(event, environment, with_files)
    matched = {one: [row for row in rows[one] if call.matches(row)] for one in rows}
    asked = [one for one in matched if matched[one]]
    if not asked:
        return [], ""
    from radar_hooks.hooks import across

    vaults = across.Vaults(context, job)
    now = vaults.each(lambda one: _in_force(one.vault, matched[one]), asked, _SHARE)
    found = [_Match(one, row, *met) for one in now for row in now[one] for met in call.matches(row)]
    return found, vaults.errors()


def _by_vault(matches: list[_Match]) -> dict[str, dict[str, str]]:
    """Return for each vault's folder the path of each match by its key."""
    found: dict[str, dict[str, str]] = {}
    for match in matches:
        found.setdefault(match.context.root, {})[match.key] = match.row["path"]
    return found


def _in_force(vault: Vault, rows: list[TriggerRow]) -> list[TriggerRow]:
    from radar_hooks.vault import muted, scope

    silent = muted.paths(vault)
    if vault.settings["ignore"]:
        from radar_hooks.vault.files import ignoring

        silent.update(filter(ignoring.rule(vault), [row["path"] for row in rows]))
    rows = [_as_it_is_now(vault, row) for row in rows if row["path"] not in silent]
    return [row for row in rows if not scope.keeps_out(vault, row["path"], row["facts"])]


def _as_it_is_now(vault: Vault, row: TriggerRow) -> TriggerRow:
    from radar_hooks.vault.traces import away

    try:
        file, status = away.status(vault.root, row["path"])
        if [status.st_size, status.st_mtime_ns] == row["file"]:
            return row
        if status.st_size > _MAX_REREAD_BYTES:
            return {**row, "facts": {}}
        # These are slow to import, and only needed until the next refresh.
        from radar_hooks.knowledge.catalog.annotator import Annotator
        from radar_hooks.vault.markdown.note import Note

        return {**row, "facts": Annotator().facts(Note(row["path"], away.read_file(file)))}
    except (OSError, ValueError):
        return {**row, "facts": {}}


def _take_new(matches: list[_Match], record: conversation.Record) -> list[_Match]:
    """A compaction forgets a file's note, which then comes again. A hold is never repeated."""
    new = []
    for match in matches:
        known = record.stored["triggered"] if match.is_run else record.stored["traps"]
        if match.key not in known:
            known.append(match.key)
            new.append(match)
    return new


def _quoted(opening: Text, matches: list[_Match]) -> str:
    from radar_hooks.core.texts import quoting, triggers
    from radar_hooks.hooks import across

    places = across.places([match.context for match in matches])
    language = matches[0].context.vault.settings["language"]
    by_passage = {(match.name, match.trigger["line"]): match for match in matches}
    # The more a trigger says, the likelier it is that its note means this very call.
    ordered = sorted(by_passage.values(), key=lambda match: -len(match.trigger["when"]))
    lines = [_line(match.context.vault, match) for match in ordered[:_MAX_QUOTED]]
    others = [match.name for match in ordered[_MAX_QUOTED:]]
    if others:
        lines.append(triggers.MORE.say(language, paths=text.some(others, _MAX_QUOTED)))
    return "\n".join(quoting.block(language, opening.say(language, root=places), lines))


def _line(vault: Vault, match: _Match) -> str:
    from radar_hooks.core.texts.flags import CORRECTION
    from radar_hooks.index import flags

    language = vault.settings["language"]
    trigger = match.trigger
    facts = match.row["facts"].copy()
    quote = trigger["text"]
    if trigger["correction"]:
        facts["corrected"] = trigger["correction"]
        quote = CORRECTION.say(language, correction=trigger["correction"], snippet=quote)
    doubts = flags.for_line(vault, facts, match.row["relations"])
    remark = flags.remark(vault, facts, doubts).replace("]", ")")
    start = f"- {match.name}:{trigger['line']} " + (f"[{remark}] " if remark else "")
    return start + text.one_line(f"{trigger['title']}: {quote}", _MAX_LINE_BYTES)


def _is_file(path: str, trigger: str, cwd: str) -> bool:
    """A relative trigger fits in any folder, and a folder covers all that is below it."""
    from fnmatch import fnmatchcase  # only here, since it imports `re`

    from radar_hooks.core.git import worktrees

    path = _folded(path)
    pattern = _folded(trigger).removeprefix("~/").replace("**/", "*").replace("[", "[[]")
    is_relative = not trigger.startswith(("/", "~")) and trigger[1:2] != ":"
    start = "*/" if is_relative or trigger.startswith("~") else ""
    if "*" not in pattern and fnmatchcase(path, start + pattern):
        return True
    patterns = [start + pattern]
    if "/" in trigger or "\\" in trigger:
        patterns.append(f"{start}{pattern}/*")
    if not any(fnmatchcase(path, one) for one in patterns):
        return False
    top = worktrees.top_of(cwd)
    if top and is_relative and path.startswith(_folded(top) + "/"):
        path = path.removeprefix(_folded(top))  # or `app/*` would be all of a project in /app
    return any(fnmatchcase(path, one) for one in patterns)


def _folded(path: str) -> str:
    return folding.fold(os.path.normpath(path).replace("\\", "/"))
