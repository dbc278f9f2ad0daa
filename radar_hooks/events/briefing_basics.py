"""The part of the briefing that needs neither the drive nor the index, so that the front can always give it."""

from __future__ import annotations

from radar_hooks.base import local, text
from radar_hooks.hosts import command
from radar_hooks.hosts.wire import WIRES

# Every line after the first is a list item, by which recall knows our text again.
SEPARATOR = "\n- "

_ENGLISH = {
    "vault": "radar-hooks: the memory shared by all agents and machines is the Markdown vault {root}{count}.",
    "count": " ({notes} notes)",
    "search": "Matching lines are shown before each prompt. To look for more: {search}",
    "truth": "On intentions, decisions and history the document wins; on a machine's current "
    "state the measurement wins, and then the document is corrected.",
    "add": "Write down decisions, causes and fixes that a later session needs, with {add} "
    "dated (can go out of date) or durable (a principle).",
    "edit": "Never edit notes directly. Add to one with {append}; flag a wrong one: {correct}.",
    "shell search": '{cli} search "words"',
    "shell add": 'the text on stdin: {cli} add "TITLE" --kind',
    "shell append": "`append NOTE`",
    "shell correct": '`correct NOTE --reason "..."`',
    "tool search": "the radar MCP tools `search` and `read`",
    "tool add": "the MCP tool `add`, of the kind",
    "tool append": "the tool `append`",
    "tool correct": "the tool `correct`",
    "sandbox": "The sandbox can keep {cli} from working in the shell, so use the MCP tools, also "
    "for `resume`, `checkpoint`, `board_list` and `board_claim`.",
    "no vault": "Could not look at the vault ({why}), so cards and the project's state are "
    "missing here, and silence before a prompt does not mean that no note exists. "
    "The person can run `radar-hooks doctor`.",
    "no index": "Could not open the index, so no lines are shown before prompts until it is "
    "rebuilt. That does not mean that no note exists.",
    "late": "Not read in time: {what}.",
    "failed": "Could not be read: {what}.",
    "index": "the index",
    "alarms": "the watchdog's alarms",
    "resume": "where this project stands; run `resume`",
    "board": "the board; run `board list`",
}
_GERMAN = {
    "vault": "radar-hooks: Das Gedächtnis aller Agenten und Rechner ist der Markdown-Vault {root}{count}.",
    "count": " ({notes} Notizen)",
    "search": "Passende Zeilen erscheinen vor jedem Prompt. Weitersuchen: {search}",
    "truth": "Bei Absichten, Entscheidungen und Geschichte gilt das Dokument; beim aktuellen "
    "Zustand eines Rechners gilt die Messung, und danach wird das Dokument korrigiert.",
    "add": "Halte Entscheidungen, Ursachen und Lösungen für spätere Sitzungen fest, {add} "
    "dated (kann veralten) oder durable (ein Grundsatz).",
    "edit": "Notizen nie direkt ändern. Ergänzen: {append}; als falsch markieren: {correct}.",
    "shell search": '{cli} search "Wörter"',
    "shell add": 'Text auf stdin: {cli} add "TITEL" --kind',
    "shell append": "`append NOTIZ`",
    "shell correct": '`correct NOTIZ --reason "..."`',
    "tool search": "die radar-MCP-Tools `search` und `read`",
    "tool add": "mit dem MCP-Tool `add` und kind",
    "tool append": "das Tool `append`",
    "tool correct": "das Tool `correct`",
    "sandbox": "Die Sandbox kann {cli} in der Shell blockieren. Nimm deshalb die MCP-Tools, auch "
    "für `resume`, `checkpoint`, `board_list` und `board_claim`.",
    "no vault": "Der Vault war nicht lesbar ({why}). Karten und Projektstand fehlen daher, und "
    "Schweigen vor einem Prompt heißt nicht, dass es keine Notiz gibt. "
    "Die Person kann `radar-hooks doctor` ausführen.",
    "no index": "Der Index ließ sich nicht öffnen. Bis er neu gebaut ist, erscheinen vor Prompts "
    "keine Zeilen. Das heißt nicht, dass es keine Notiz gibt.",
    "late": "Nicht rechtzeitig gelesen: {what}.",
    "failed": "Nicht lesbar: {what}.",
    "index": "der Index",
    "alarms": "die Alarme des Watchdogs",
    "resume": "der Stand dieses Projekts; siehe `resume`",
    "board": "das Board; siehe `board list`",
}
PHRASES = {"en": _ENGLISH, "de": _GERMAN}


def lines(root: str, host: str, language: str, notes: int | None) -> list[str]:
    phrases = PHRASES[language]
    names = {"root": text.printable(root), "cli": command.cli(), "count": ""}
    if notes is not None:
        names["count"] = phrases["count"].format(notes=notes)
    for verb in ("search", "add", "append", "correct"):
        names[verb] = how_to(verb, host, language)
    order = ["vault", "search", "truth", "add", "edit"]
    if WIRES[host].shell_is_sandboxed:
        order.append("sandbox")
    return [phrases[name].format(**names) for name in order]


def how_to(verb: str, host: str, language: str) -> str:
    """Names the command, or the MCP tool where the host's shell cannot run the command."""
    way = "tool" if WIRES[host].shell_is_sandboxed else "shell"
    return PHRASES[language][f"{way} {verb}"].format(cli=command.cli())


def without_vault(root: str, host: str, why: str) -> str:
    """The whole briefing for a session whose worker could tell nothing."""
    language = _last_language(root)
    notice = PHRASES[language]["no vault"].format(why=text.one_line(why, 300))
    return SEPARATOR.join([*lines(root, host, language, None), notice])


def remember_language(root: str, language: str) -> None:
    if language != _last_language(root):
        local.write_json(_language_path(root), {"language": language})


def _last_language(root: str) -> str:
    language = str(local.read_json(_language_path(root)).get("language"))
    return language if language in PHRASES else "en"


def _language_path(root: str) -> str:
    return local.state_path(f"language-{local.key(root)}.json")
