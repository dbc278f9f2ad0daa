"""What we answer when a prompt asks us to remember something, or where the work stands."""

from radar_hooks.core.texts import Text

REMEMBER = Text(
    "To remember this on every machine, write it there and not into your own memory, with {add} "
    "dated (can go out of date) or durable (a principle).",
    "Damit jeder Rechner es weiß, halte es dort fest statt im eigenen Gedächtnis, {add} "
    "dated (kann veralten) oder durable (ein Grundsatz).",
)
NO_POINT = Text(
    "No resume point is recorded for this folder. {resume} shows those of all projects.",
    "Für diesen Ordner ist kein Stand festgehalten. {resume} zeigt den aller Projekte.",
)
NOT_READ = Text(
    "Where this project stands could not be read in time ({why}). {resume} can tell.",
    "Der Stand dieses Projekts war nicht rechtzeitig lesbar ({why}). {resume} zeigt ihn.",
)
RESUME_BY_SHELL = Text("`{cli} resume`", "`{cli} resume`")
RESUME_BY_TOOL = Text("The radar MCP tool `resume`", "Das radar-MCP-Tool `resume`")
