"""What errors and warnings about cited sources say at the desk."""

from radar_hooks.core.texts.reader import AtDesk

CHANGED_AGAIN = AtDesk(
    "A source of {path} has changed since it was shown. Read it again before you decide.",
    "Eine Quelle von {path} hat sich seit dem Anzeigen geändert. Lies sie noch einmal.",
)
CHECK_FIRST = AtDesk(
    "{path} stays stale. Check {first} first, since its source {source} is not what was cited.",
    "{path} bleibt veraltet. Prüfe zuerst {first}, denn deren Quelle {source} ist nicht mehr "
    "das, was zitiert wurde.",
)
LOST = AtDesk(
    "{path} stays stale until you replace or drop the lost source {source}.",
    "{path} bleibt veraltet, bis du die verlorene Quelle {source} ersetzt oder entfernst.",
)
UNREAD = AtDesk(
    "{path} stays stale, since its source {source} has changed.",
    "{path} bleibt veraltet, denn die Quelle {source} hat sich geändert.",
)
CANNOT_CITE = AtDesk(
    "{source} is no note, heading, file or commit here. Check its spelling.",
    "{source} ist hier weder Notiz noch Überschrift, Datei oder Commit. Prüfe die Schreibweise.",
)
NOT_SHOWN = AtDesk(
    "The text of {source} could not be shown, so you cannot confirm it here.",
    "Der Text von {source} ließ sich nicht zeigen, darum kannst du ihn hier nicht bestätigen.",
)
