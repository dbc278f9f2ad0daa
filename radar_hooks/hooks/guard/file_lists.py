"""The files that `find`, `grep -l` or `ls` hand to a command that changes them."""

from __future__ import annotations

from radar_hooks.hooks.guard.arguments import HANDED_FILES, SEARCHES, Call
from radar_hooks.hooks.guard.find_expression import CHANGE, Selection
from radar_hooks.hooks.guard.shell_effects import Effects
from radar_hooks.hooks.guard.shell_syntax import UNKNOWN

# A list of files is still one after these.
_FILTERS = {"sort", "uniq", "head", "tail", "tr", "cat", "tee"}
_FIND_OPTIONS = ("-H", "-L", "-P", "-E", "-x")
_EXEC = ("-exec", "-execdir")
_PRINT = ("-print", "-print0")


def add_changes(effects: Effects, call: Call, pipeline: list[Call]) -> None:
    """Add what a call of `find` or `xargs` changes. The pipeline holds the calls before it."""
    if call.program == "find":
        selection = _read_find(call, effects)
        if CHANGE in selection.expression:
            effects.selected.append(selection)
        return
    listed = _printed_by(pipeline) or Selection([], [])
    if _changes_handed_files(_xargs_call(call), listed, effects):
        effects.selected.append(listed)


def _changes_handed_files(call: Call, selection: Selection, effects: Effects) -> bool:
    """Add the call's effects, and note in the selection how it treats the files."""
    written_before = len(effects.written)
    removed_before = len(effects.removed)
    effects.add(call)
    if HANDED_FILES not in effects.removed[removed_before:]:
        return HANDED_FILES in effects.written[written_before:]
    selection.removes = True
    if call.program != "rm" or call.has_flag("rR", "--recursive"):
        selection.whole_folders = True
    return True


def _read_find(call: Call, effects: Effects) -> Selection:
    """Return the search, with CHANGE in place of each action that changes a file."""
    args = list(call.args)
    options = []
    while args and args[0] in _FIND_OPTIONS:
        options.append(args.pop(0))
    roots = []
    while args and not args[0].startswith(("-", "(", "!")):
        roots.append(args.pop(0))
    selection = Selection(_roots(call, roots or ["."]), [])
    selection.follows_links = "-L" in options or "-H" in options
    while args:
        arg = args.pop(0)
        if arg == "-delete":
            selection.removes = True
            selection.expression.append(CHANGE)
        elif arg not in _EXEC:
            selection.expression.append(arg)
        elif _changes_handed_files(_take_exec_call(arg, args, call.cwd), selection, effects):
            selection.expression.append(CHANGE)
        else:
            selection.expression.append("-exec")
    return selection


def _take_exec_call(action: str, args: list[str], cwd: str) -> Call:
    words = []
    while args:
        word = args.pop(0)
        if word in (";", "+"):
            break
        words.append(word.replace("{}", HANDED_FILES))
    if action == "-execdir":
        return Call(words, UNKNOWN)
    return Call(words, cwd)


def _xargs_call(xargs: Call) -> Call:
    words = list(xargs.args)
    placeholder = ""
    while words and words[0].startswith("-"):
        option = words.pop(0)
        value = option[2:]
        if xargs.takes_value(option) and words:
            value = words.pop(0)
        if option.startswith(("-I", "-i", "-J")):
            placeholder = value or "{}"
    if placeholder:
        return Call([word.replace(placeholder, HANDED_FILES) for word in words], xargs.cwd)
    return Call([*words, HANDED_FILES], xargs.cwd)


def _printed_by(pipeline: list[Call]) -> Selection | None:
    """Return the files whose names come out of the pipeline, if that is plain."""
    for call in reversed(pipeline):
        if call.program in _FILTERS:
            continue
        if call.program == "xargs" and _xargs_call(call).program in SEARCHES:
            continue
        if call.program == "find":
            return _printed_by_find(call)
        if call.program in ("ls", "echo", "printf"):
            return _printed_by_ls(call)
        if call.program in SEARCHES:
            return _printed_by_grep(call)
        break
    return None


def _printed_by_find(call: Call) -> Selection:
    found = _read_find(call, Effects())
    expression = []
    for word in found.expression:
        if word in _PRINT:
            expression.append(CHANGE)
        elif word != CHANGE:
            expression.append(word)
    if CHANGE not in expression:
        expression = ["(", *expression, ")", CHANGE]
    printed = Selection(found.roots, expression)
    printed.follows_links = found.follows_links
    return printed


def _printed_by_ls(call: Call) -> Selection:
    operands = call.operands()
    expression = ["-maxdepth", "0"]
    if call.program == "ls" and not operands:
        operands = ["*"]
    elif call.program == "ls" and not call.has_flag("d"):
        # Of a folder, `ls` prints bare names, which mean nothing from elsewhere.
        expression += ["-type", "f"]
    return Selection(_roots(call, operands), [*expression, CHANGE])


def _printed_by_grep(call: Call) -> Selection | None:
    if not call.has_flag("lL", "--files-with-matches", "--files-without-match"):
        return None
    wanted = []
    excluded = call.values("--exclude", "--exclude-dir")
    for pattern in call.values("--include", "-g", "--glob"):
        if pattern.startswith("!"):
            excluded.append(pattern[1:])
        else:
            wanted.append(pattern)
    for file_type in call.values("-t", "--type"):
        wanted.append("*." + file_type.replace("markdown", "md"))

    expression = []
    for pattern in excluded:
        expression += ["-name", pattern, "-prune", "-o"]
    if call.program != "rg" and not call.has_flag("rR", "--recursive"):
        expression += ["-maxdepth", "0"]
    any_wanted = []
    for pattern in wanted:
        any_wanted += ["-o", "-name", pattern]
    expression += ["-type", "f", "(", *any_wanted[1:], ")", CHANGE]

    roots = call.operands()
    if not call.values("-e", "-f"):
        roots = roots[1:]  # the first operand is what to look for
    selection = Selection(_roots(call, roots or ["."]), expression)
    selection.follows_links = True
    # Which files match is unknown, so a search of a whole home folder is not plainly for notes.
    selection.counts_from_above = "*.md" in wanted
    return selection


def _roots(call: Call, words: list[str]) -> list[tuple[str, str]]:
    return [(call.path(word), word) for word in words]
