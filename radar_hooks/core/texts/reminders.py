"""What an agent is told when it has just climbed out of a trap, or may be walking into one."""

from radar_hooks.core.texts import Text, openings

REMINDER = Text(
    openings.PREFIX + "this command failed {failures} times and works now, and no note knew the "
    "error. If another agent could meet it, write down the cause and the fix, and quote the "
    "error word for word, since the note is found by it: "
    'the radar MCP tool `add`, with `title`, `text` and the `kind` "dated".',
    openings.PREFIX + "Dieser Befehl schlug {failures}-mal fehl und läuft jetzt, und keine Notiz "
    "kannte den Fehler. Falls er andere Agenten treffen kann, halte Ursache und Lösung fest und "
    "zitiere die Fehlermeldung wörtlich, denn an ihr wird die Notiz gefunden: "
    'das radar-MCP-Tool `add`, mit `title`, `text` und `kind` "dated".',
)
HIDDEN_ERRORS = Text(
    openings.PREFIX + "this query printed nothing, but its error messages were hidden, so that is "
    "no proof of absence. Before you rely on it, run it again with stderr shown.",
    openings.PREFIX + "Diese Abfrage gab nichts aus, aber ihre Fehlermeldungen waren unterdrückt. "
    "Das beweist nicht, dass es nichts gibt. Bevor du dich darauf verlässt, wiederhole sie mit "
    "sichtbarem stderr.",
)
