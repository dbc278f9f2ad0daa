"""What an agent is told when it has just climbed out of a trap, or may be walking into one."""

from radar_hooks.core.texts import Text, openings

FIXED_AT_LAST = Text(
    "failed {failures} times and works now", "schlug {failures}-mal fehl und läuft jetzt"
)
FIXED_WITH_WORK = Text(
    "failed and works now, after some work", "schlug fehl und läuft jetzt nach einiger Arbeit"
)
REMINDER = Text(
    openings.PREFIX + "this command {what}, and no note knew the "
    "error. If another agent could meet it, write down the cause and the fix, and quote the "
    "error word for word, since the note is found by it: "
    'the radar MCP tool `add`, with `title`, `text` and the `kind` "dated". As its trigger, '
    "give under `when` the form of the command that fails, or the file at fault.",
    openings.PREFIX + "Dieser Befehl {what}, und keine Notiz "
    "kannte den Fehler. Falls er andere Agenten treffen kann, halte Ursache und Lösung fest und "
    "zitiere die Fehlermeldung wörtlich, denn an ihr wird die Notiz gefunden: "
    'das radar-MCP-Tool `add`, mit `title`, `text` und `kind` "dated". Nenne als Auslöser '
    "unter `when` die Form des Befehls, die scheitert, oder die Datei, an der es lag.",
)
HIDDEN_ERRORS = Text(
    openings.PREFIX + "this query printed nothing, but its error messages were hidden, so that is "
    "no proof of absence. Before you rely on it, run it again with stderr shown.",
    openings.PREFIX + "Diese Abfrage gab nichts aus, aber ihre Fehlermeldungen waren unterdrückt. "
    "Das beweist nicht, dass es nichts gibt. Bevor du dich darauf verlässt, wiederhole sie mit "
    "sichtbarem stderr.",
)
