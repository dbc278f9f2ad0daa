"""The janitor's page."""

from radar_hooks.core.texts import Text

OLDEST = Text(", the oldest from {day}: {path}", ", die älteste vom {day}: {path}")
REPAIRED = Text("Repaired", "Repariert")
NOT_REPAIRED = Text("Could not be repaired", "Nicht reparierbar")
UNREADABLE = Text("Could not be read", "Nicht lesbar")
REVIEW = Text("Awaiting review", "Wartet auf Prüfung")
SECRETS = Text("Likely secrets", "Vermutliche Geheimnisse")
CONFLICT_COPIES = Text("Sync conflicts", "Sync-Konflikte")
BOARD = Text("The board", "Das Board")
BROKEN_HEADER = Text("Broken header", "Defekter Kopf")
REPEATED_HEADINGS = Text(
    "Repeated headings with text between them", "Wiederholte Überschriften mit Text dazwischen"
)
BROKEN_LINKS = Text("Broken links", "Defekte Links")
NO_HEADER = Text("No header", "Ohne Kopf")
SCOPED = Text(
    "Findings in notes that stay in their project: {count}. "
    "`radar-hooks janitor` lists them in your terminal.",
    "Befunde in Notizen, die in ihrem Projekt bleiben: {count}. "
    "`radar-hooks janitor` zeigt sie in deinem Terminal.",
)
