"""What we answer when a prompt asks us to remember something, or where the work stands."""

from radar_hooks.core.texts import Text

REMEMBER = Text(
    "To remember this on every machine, write it there and not into your own memory, with the "
    "radar MCP tool `add`, of the kind dated (can go out of date) or durable (a principle).",
    "Damit jeder Rechner es weiß, halte es dort fest statt im eigenen Gedächtnis, mit dem "
    "radar-MCP-Tool `add` und kind dated (kann veralten) oder durable (ein Grundsatz).",
)
NO_POINT = Text(
    "No resume point is recorded for this folder. The tool `resume` shows those of all projects.",
    "Für diesen Ordner ist kein Stand festgehalten. Das Tool `resume` zeigt den aller Projekte.",
)
LATEST = Text(
    "This folder is no project. These were worked on last, and the tool `resume` shows all.",
    "Dieser Ordner ist kein Projekt. An diesen wurde zuletzt gearbeitet, `resume` zeigt alle.",
)
NOT_READ = Text(
    "Where this project stands could not be read in time ({why}). The tool `resume` can tell.",
    "Der Stand dieses Projekts war nicht rechtzeitig lesbar ({why}). `resume` zeigt ihn.",
)
