"""What is said around a note whose trigger was met."""

from radar_hooks.core.texts import Text

PASSES_NOW = Text(
    "Nothing has run. If the command is still right, make the same call again: it will now pass.",
    "Nichts wurde ausgeführt. Ist der Befehl trotzdem richtig, wiederhole denselben Aufruf: "
    "Er geht jetzt durch.",
)
MORE = Text("Further notes: {paths}.", "Weitere Notizen: {paths}.")
