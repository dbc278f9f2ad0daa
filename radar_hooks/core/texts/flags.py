"""What a hit line says about a note that is in doubt."""

from radar_hooks.core.texts import Text

SUPERSEDED = Text("superseded", "abgelöst")
SUPERSEDED_BY = Text("superseded by {path}", "abgelöst durch {path}")
PROPOSED = Text("proposed to be superseded by {path}", "Ablösung durch {path} vorgeschlagen")
CORRECTED = Text("corrected", "korrigiert")
CORRECTION = Text("{correction} (in the note: {snippet})", "{correction} (in der Notiz: {snippet})")
CONFLICTED = Text("conflicted with {paths}", "widerspricht {paths}")
UNMERGED = Text("conflicted: it has merge marks", "Konflikt: enthält Merge-Markierungen")
STALE = Text("stale: check its source {source}", "stale: Quelle {source} prüfen")
EXPIRED = Text("expired {day}", "abgelaufen {day}")
DATED = Text("as of {month}, check before use", "Stand {month}, vor Gebrauch prüfen")
UNDATED = Text("undated, check before use", "ohne Datum, vor Gebrauch prüfen")
LAST_CHANGED = Text("last changed {month}", "zuletzt geändert im {month}")
OF_PROJECT = Text("from project {names}", "aus Projekt {names}")
UNCLEAR = Text("its date cannot be read", "Datum nicht lesbar")
