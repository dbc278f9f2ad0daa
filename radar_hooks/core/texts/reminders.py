"""What an agent is told when it has just climbed out of a trap."""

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
