"""The first lines of what we inject. `search.prompt` knows our own output by these templates."""

from radar_hooks.core.texts import Text

PREFIX = "radar-hooks: "

RECALL = Text(
    PREFIX + "notes in {root} that may bear on this.",
    PREFIX + "Notizen in {root}, die dazu passen könnten.",
)
BRIEFING = Text(
    PREFIX + "the memory shared by all agents and machines is the Markdown vault {root}{count}.",
    PREFIX + "Das Gedächtnis aller Agenten und Rechner ist der Markdown-Vault {root}{count}.",
)
SUBAGENT = Text(
    PREFIX + "shared Markdown notes are in {root}. Never edit them. "
    "Use the radar MCP tools `search` and `read`, or else: {cli} search WORDS.",
    PREFIX + "Gemeinsame Markdown-Notizen liegen in {root}. Nie direkt ändern. "
    "Nimm die radar-MCP-Tools `search` und `read`, oder sonst: {cli} search WÖRTER.",
)
TRAP = Text(
    PREFIX + "notes in {root} that know this error.",
    PREFIX + "Notizen in {root}, die diesen Fehler kennen.",
)
HELD = Text(
    PREFIX + "this command is held once, because notes in {root} warn against it.",
    PREFIX + "Dieser Befehl wird einmal angehalten, weil Notizen in {root} davor warnen.",
)
TRIGGERED = Text(
    PREFIX + "notes in {root} about this file or command.",
    PREFIX + "Notizen in {root} zu dieser Datei oder diesem Befehl.",
)
ALL = (RECALL, BRIEFING, SUBAGENT, TRAP, HELD, TRIGGERED)
