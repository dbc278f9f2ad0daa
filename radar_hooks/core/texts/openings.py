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
    PREFIX + "shared Markdown notes are in {root}. Search them with: {search}. Never edit them.",
    PREFIX + "Gemeinsame Markdown-Notizen liegen in {root}. Suche: {search}. Nie direkt ändern.",
)
TRAP = Text(
    PREFIX + "notes in {root} that know this error.",
    PREFIX + "Notizen in {root}, die diesen Fehler kennen.",
)
ALL = (RECALL, BRIEFING, SUBAGENT, TRAP)
