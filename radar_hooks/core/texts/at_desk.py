"""What errors and warnings say at the desk. Their wording for commands stands where they arise."""

from radar_hooks.core.texts.reader import AtDesk

VAULT_AWAY = AtDesk(
    "The folder {root} is missing, cannot be read, or lacks the vault's notes. Connect its "
    "drive. If the vault has moved, install radar-hooks again with the new folder.",
    "Der Ordner {root} fehlt, ist nicht lesbar oder enthält die Notizen des Vaults nicht. "
    "Verbinde sein Laufwerk. Ist der Vault umgezogen, installiere radar-hooks mit dem neuen "
    "Ordner noch einmal.",
)
DRIVE_SILENT = AtDesk(
    "The drive that holds {root} does not answer. Check its connection.",
    "Das Laufwerk mit {root} antwortet nicht. Prüfe die Verbindung.",
)
EVICTED = AtDesk(
    "iCloud has removed {path} from this machine. Download it in the Finder, and choose Keep "
    "Downloaded for the vault.",
    "iCloud hat {path} von diesem Rechner entfernt. Lade die Datei im Finder herunter und "
    "lass den Vault dauerhaft geladen.",
)
KEPT_IN_OUTBOX = AtDesk(
    "The vault could not take your text at that moment, so it was put into the outbox. You "
    "need not send it again.",
    "Der Vault konnte deinen Text in dem Moment nicht annehmen, darum kam er in den "
    "Postausgang. Du musst ihn nicht noch einmal senden.",
)
NOT_KEPT = AtDesk(
    "Your text could be neither written nor put into the outbox. Copy it to a safe place.",
    "Dein Text ließ sich weder schreiben noch in den Postausgang legen. Kopiere ihn an einen "
    "sicheren Ort.",
)
EMPTY = AtDesk(
    "A field that is needed is empty. Fill it in.", "Ein nötiges Feld ist leer. Füll es aus."
)
TOO_LONG = AtDesk(
    "A field takes 1 to {most} characters. Shorten your text; details belong in a note.",
    "Ein Feld fasst 1 bis {most} Zeichen. Kürze deinen Text; Einzelheiten gehören in eine Notiz.",
)
OVER_SIZE = AtDesk(
    "The text is over the size limit of 1 MB. Shorten it.",
    "Der Text ist größer als 1 MB. Kürze ihn.",
)
SECRET = AtDesk(
    "Line {line} of what you typed looks like a secret, such as a password or key. Write "
    "where it is kept instead.",
    "Zeile {line} deiner Eingabe sieht nach einem Geheimnis aus, etwa einem Passwort oder "
    "Schlüssel. Schreib stattdessen, wo es liegt.",
)
ABOUT_FILE = AtDesk("{path}: {message}", "{path}: {message}")
LACKS_CHARACTER = AtDesk(
    "{path} is saved as {encoding}, which has no “{character}”. Leave that out, or save the "
    "note as UTF-8.",
    "{path} ist als {encoding} gespeichert, worin es „{character}“ nicht gibt. Lass das "
    "Zeichen weg oder speichere die Notiz als UTF-8.",
)
BROKEN_HEADER = AtDesk(
    "Its header is broken. Mend the properties in an editor.",
    "Der Kopf der Notiz ist beschädigt. Repariere die Eigenschaften im Editor.",
)
KEY_BY_HAND = AtDesk(
    "`{key}` cannot be changed without touching other properties. Change it in an editor.",
    "`{key}` lässt sich nicht ändern, ohne andere Eigenschaften anzutasten. Ändere es im Editor.",
)
READ_ONLY = AtDesk(
    "{path} is read-only. Change its permissions.",
    "{path} ist schreibgeschützt. Ändere die Zugriffsrechte.",
)
CHANGED = AtDesk(
    "{path} has changed since it was shown.", "{path} hat sich seit dem Anzeigen geändert."
)
KEEPS_CHANGING = AtDesk(
    "Another program keeps changing {path}. Try again.",
    "Ein anderes Programm ändert {path} ständig. Versuch es noch einmal.",
)
NOT_WRITTEN = AtDesk(
    "{path} could not be changed ({cause}). Check the drive's space and permissions.",
    "{path} ließ sich nicht ändern ({cause}). Prüfe Platz und Zugriffsrechte des Laufwerks.",
)
GONE = AtDesk("{path} is no longer there.", "{path} gibt es nicht mehr.")
TAKEN = AtDesk("{path} exists already.", "{path} gibt es schon.")
OUTSIDE = AtDesk(
    "{path} leaves the vault. Give a path inside it.",
    "{path} liegt außerhalb des Vaults. Gib einen Pfad darin an.",
)
NO_PATH = AtDesk("That is no valid path.", "Das ist kein gültiger Pfad.")
NOT_PORTABLE = AtDesk(
    'Windows cannot open the name {path}. Leave out <>:"|?* and names such as CON.',
    'Windows kann den Namen {path} nicht öffnen. Lass <>:"|?* und Namen wie CON weg.',
)
HIDDEN = AtDesk(
    "{part} is hidden and holds no notes. Choose a name without a dot at its start.",
    "{part} ist versteckt und enthält keine Notizen. Wähle einen Namen ohne Punkt am Anfang.",
)
NO_TEXT = AtDesk(
    "{path} cannot be read as text. Save it as UTF-8.",
    "{path} lässt sich nicht als Text lesen. Speichere die Datei als UTF-8.",
)
SAME_TARGET = AtDesk(
    "{one} and {other} would both be {path}.", "{one} und {other} hießen beide {path}."
)
NO_FOLDER = AtDesk("{path} is a file, not a folder.", "{path} ist eine Datei, kein Ordner.")
NOT_MOVED = AtDesk(
    "Nothing was moved: {why} Choose another name or folder.",
    "Nichts wurde verschoben: {why} Wähle einen anderen Namen oder Ordner.",
)
BOARD_STAYS = AtDesk(
    "{path} stays where it is, since every machine looks for the board there.",
    "{path} bleibt, wo es ist, denn jeder Rechner sucht das Board dort.",
)
LINKS_LEFT = AtDesk(
    "The links in {path} could not be updated. Check them in an editor.",
    "Die Links in {path} ließen sich nicht anpassen. Prüfe sie im Editor.",
)
SOURCES_LEFT = AtDesk(
    "The sources of {path} could not be updated, so it may count as stale.",
    "Die Quellen von {path} ließen sich nicht anpassen, darum gilt die Notiz vielleicht als "
    "veraltet.",
)
NO_DATE = AtDesk(
    "“{text}” is no date, or an ambiguous one. Write it as 2026-05-14.",
    "„{text}“ ist kein eindeutiges Datum. Schreib es wie 2026-05-14.",
)
IS_BOARD = AtDesk(
    "{path} is a board. Change it on the page Board, or in Obsidian.",
    "{path} ist ein Board. Ändere es auf der Seite „Board“ oder in Obsidian.",
)
GENERATED = AtDesk(
    "{path} is generated, and would be overwritten. Change its source.",
    "{path} wird erzeugt und würde überschrieben. Ändere die Quelle.",
)
NO_HEADING = AtDesk(
    "It has no heading “{heading}”. Choose another, or correct the whole note.",
    "Die Überschrift „{heading}“ gibt es darin nicht. Wähle eine andere oder korrigiere die "
    "ganze Notiz.",
)
SEVERAL_HEADINGS = AtDesk(
    "“{heading}” fits several headings. Rename one in an editor.",
    "„{heading}“ passt auf mehrere Überschriften. Benenne eine im Editor um.",
)
OWN_CORRECTION = AtDesk(
    "{path} cannot be its own correction. Name the note that is right, or none.",
    "{path} kann nicht die eigene Korrektur sein. Nenne die richtige Notiz oder keine.",
)
NO_VERSION = AtDesk(
    "That version of {path} is no longer kept.",
    "Diese Version von {path} wird nicht mehr aufbewahrt.",
)
NO_NOTE = AtDesk("There is no note “{name}”.", "Eine Notiz „{name}“ gibt es nicht.")
CLOSE_NOTES = AtDesk(
    "There is no note “{name}”. These are close: {paths}.",
    "Eine Notiz „{name}“ gibt es nicht. Ähnlich heißen: {paths}.",
)
SEVERAL_NOTES = AtDesk(
    "“{name}” could be any of {paths}. Give the path.",
    "„{name}“ passt auf mehrere Notizen: {paths}. Gib den Pfad an.",
)
STATEMENT_CHANGED = AtDesk(
    "That statement has been changed or settled meanwhile.",
    "Diese Aussage wurde inzwischen geändert oder entschieden.",
)
STATEMENT_IN_DOUBT = AtDesk(
    "That statement is in doubt. Settle that first, since a confirmation would hide it.",
    "Diese Aussage ist zweifelhaft. Kläre das zuerst, denn eine Bestätigung würde es verdecken.",
)
NOT_OWN_CONFIRMATION = AtDesk(
    "That statement has no confirmation of its own to take back. Look at its note.",
    "Diese Aussage hat keine eigene Bestätigung, die sich zurücknehmen ließe. Sieh dir ihre "
    "Notiz an.",
)
NOT_WAITING = AtDesk("This no longer awaits review.", "Das wartet nicht mehr auf eine Prüfung.")
RULE_ALREADY = AtDesk(
    "{path} is a rule already. What an agent added to it is not passed on: delete that in an "
    "editor, or bring back an earlier version.",
    "{path} ist schon eine Regel. Was ein Agent ergänzt hat, wird nicht weitergegeben: Lösche"
    " es im Editor oder hol eine frühere Version zurück.",
)
NO_DECISION = AtDesk(
    "This decision has been undone already, or is no longer on record.",
    "Diese Entscheidung ist schon zurückgenommen oder nicht mehr verzeichnet.",
)
UNDO_CHANGED = AtDesk(
    "This cannot be undone, since {path} has changed meanwhile.",
    "Das lässt sich nicht zurücknehmen, denn {path} hat sich inzwischen geändert.",
)
STAYS_SUPERSEDED = AtDesk(
    "The note stays superseded, since another decision says so too.",
    "Die Notiz bleibt ersetzt, denn eine andere Entscheidung sagt das auch.",
)
UNDO_LATER_FIRST = AtDesk(
    "{old} is superseded by {new} now. Undo that decision first.",
    "{old} ist jetzt durch {new} ersetzt. Nimm zuerst diese Entscheidung zurück.",
)
CYCLE = AtDesk(
    "{new} cannot supersede {old}: that would make a cycle. Write a new note that replaces both.",
    "{new} kann {old} nicht ersetzen: Das ergäbe einen Kreis. Schreib eine neue Notiz, die "
    "beide ersetzt.",
)
SUPERSEDED = AtDesk("{old} is already superseded by {new}.", "{old} ist schon durch {new} ersetzt.")
NOT_PINNED = AtDesk(
    "The source {source} could not be read, so it still counts as unchecked.",
    "Die Quelle {source} ließ sich nicht lesen und gilt weiter als ungeprüft.",
)
NO_CARD = AtDesk("The card is no longer on the board.", "Die Karte steht nicht mehr auf dem Board.")
CARD_TWICE = AtDesk(
    "The card stands on the board more than once. Remove the copy in an editor.",
    "Die Karte steht mehrfach auf dem Board. Entferne die Kopie im Editor.",
)
MERGE_MARKS = AtDesk(
    "The board has merge marks from line {line}. Resolve them in an editor.",
    "Das Board hat ab Zeile {line} Merge-Marken. Löse sie im Editor auf.",
)
CARD_CHANGED = AtDesk(
    "The card has changed since it was shown.", "Die Karte hat sich seit dem Anzeigen geändert."
)
OTHER_CARDS = AtDesk(
    "Other cards would not stay as they are. Look for an unclosed code fence in the board.",
    "Andere Karten blieben nicht, wie sie sind. Such im Board nach einem offenen Codeblock.",
)
OVER_LIMIT = AtDesk(
    "{lane} is over its limit of {limit}.", "{lane} liegt über dem Limit von {limit}."
)
NO_LANE = AtDesk(
    "The board has no lane {lane} any more.", "Die Spalte {lane} gibt es auf dem Board nicht mehr."
)
NOT_CLAIMED = AtDesk("Nobody holds this card any more.", "Diese Karte beansprucht niemand mehr.")
UNKNOWN_MACHINE = AtDesk(
    "No machine called {machine} is known, so no briefing may show this card; the nearest is "
    "{nearest}. You can change the machine on the card's page.",
    "Ein Rechner namens {machine} ist nicht bekannt, darum zeigt vielleicht kein Briefing "
    "diese Karte; am ähnlichsten ist {nearest}. Auf der Seite der Karte kannst du den Rechner"
    " ändern.",
)
MACHINE_UNCHECKED = AtDesk(
    "Whether a machine is called {machine} could not be checked.",
    "Ob ein Rechner {machine} heißt, ließ sich nicht prüfen.",
)
CARD_COPIES = AtDesk(
    "The card “{title}” stands on the board {count} times.",
    "Die Karte „{title}“ steht {count}-mal auf dem Board.",
)
BOARD_COPY = AtDesk(
    "{path} is a sync-conflict copy of the board.", "{path} ist eine Konfliktkopie des Boards."
)
BOARD_COPY_UNREAD = AtDesk(
    "{path} could not be read, and may hold claims.",
    "{path} ließ sich nicht lesen und enthält vielleicht Ansprüche.",
)
DOUBLE_CLAIM = AtDesk(
    "“{title}” is claimed by several machines: {machines}.",
    "„{title}“ ist von mehreren Rechnern beansprucht: {machines}.",
)
NO_SUCH_VAULT = AtDesk(
    "This machine has no vault named {name}.", "Dieser Rechner hat keinen Vault namens {name}."
)
LOST_CLAIM = AtDesk(
    "“{title}” was claimed twice. It stays with {winner}, and {losers} must leave it.",
    "„{title}“ wurde doppelt beansprucht. Die Karte bleibt bei {winner}, nicht bei {losers}.",
)
OTHER_VAULT = AtDesk(
    "This machine now uses the vault {root}.", "Dieser Rechner nutzt jetzt den Vault {root}."
)
RESTART = AtDesk(
    "End the desk with Ctrl-C, and start it again.",
    "Beende den Schreibtisch mit Strg-C und starte ihn neu.",
)
DAMAGED = AtDesk(
    "{path} is missing or damaged. Mend it in an editor first.",
    "{path} fehlt oder ist beschädigt. Repariere die Datei zuerst im Editor.",
)
LOST_ELSEWHERE = AtDesk(
    "One of these notes has lost in another decision meanwhile.",
    "Eine dieser Notizen ist inzwischen in einer anderen Entscheidung unterlegen.",
)
WHICH_SECTION = AtDesk(
    "{path} has several sections. Choose the one that is wrong, or the whole note.",
    "{path} hat mehrere Abschnitte. Wähle den falschen oder die ganze Notiz.",
)
CHOOSE_SIDE = AtDesk(
    "Choose the note that is right, and what of the other is wrong.",
    "Wähle die richtige Notiz, und was an der anderen falsch ist.",
)
SOURCE_GONE = AtDesk("{path} no longer cites that source.", "{path} nennt diese Quelle nicht mehr.")
NOT_CITABLE = AtDesk(
    "{source} cannot be a source. Give a note, a web address, or a file in a git repository.",
    "{source} kann keine Quelle sein. Gib eine Notiz, eine Webadresse oder eine Datei in "
    "einem Git-Repository an.",
)
TOO_FEW_LINES = AtDesk("{path} ends at line {count}.", "{path} endet bei Zeile {count}.")
CITES_GENERATED = AtDesk(
    "{path} is a generated page. Cite what it was made from.",
    "{path} ist eine erzeugte Seite. Nenne das, woraus sie entstanden ist.",
)
TOO_MANY_TRIGGERS = AtDesk(
    "A note can have {most} triggers. Split it into several.",
    "Eine Notiz kann {most} Auslöser haben. Teile sie auf.",
)
NO_TRIGGER = AtDesk(
    "“{entry}” cannot be a trigger. Name a specific command or path, "
    "such as `docker compose down`.",
    "„{entry}“ kann kein Auslöser sein. Nenne einen bestimmten Befehl oder Pfad, "
    "etwa `docker compose down`.",
)
SYMBOLIC_LINK = AtDesk(
    "{path} cannot be shown, since symbolic links are not followed.",
    "{path} lässt sich nicht zeigen, denn symbolischen Links wird nicht gefolgt.",
)
ONLY_A_COPY = AtDesk(
    "This machine has only a copy of the vault. Do that on a machine that has its folder.",
    "Dieser Rechner hat nur eine Kopie des Vaults. Erledige das auf einem Rechner, der seinen "
    "Ordner hat.",
)
VAULT_READ_ONLY = AtDesk(
    "This machine only reads the vault {root}.", "Dieser Rechner liest den Vault {root} nur."
)
UPGRADED = AtDesk(
    "radar-hooks was upgraded. End the desk with Ctrl-C, and start it again.",
    "radar-hooks wurde aktualisiert. Beende den Schreibtisch mit Strg-C und starte ihn neu.",
)
FILE_FAILED = AtDesk(
    "{path} cannot be used. The system says: {cause}",
    "{path} lässt sich nicht verwenden. Das System meldet: {cause}",
)
SETTINGS_BROKEN = AtDesk(
    "The settings in {path} cannot be read: {cause}",
    "Die Einstellungen in {path} sind nicht lesbar: {cause}",
)
SETTING_WRONG = AtDesk(
    "`{name}` in {path} cannot be {value}.", "`{name}` in {path} kann nicht {value} sein."
)
SERVICE_AWAY = AtDesk(
    "The write service at {url} does not answer ({cause}).",
    "Der Schreibdienst unter {url} antwortet nicht ({cause}).",
)
SERVICE_VERSION = AtDesk(
    "The write service at {url} has version {theirs}, and this machine has {ours}. Upgrade the "
    "older one.",
    "Der Schreibdienst unter {url} hat Version {theirs}, dieser Rechner {ours}. Aktualisiere die "
    "ältere.",
)
CLAIMED = AtDesk("{who} is working on “{title}”.", "{who} arbeitet an „{title}“.")
SEVERAL_LANES = AtDesk(
    "Several lanes fit “{name}”. Give them different names.",
    "Mehrere Spalten passen zu „{name}“. Gib ihnen verschiedene Namen.",
)
BREAKS_LINK = AtDesk(
    "The new path has a sign that would break a link in {path}. Choose another.",
    "Der neue Pfad enthält ein Zeichen, das einen Link in {path} zerstören würde. Wähle einen "
    "anderen.",
)
MOVE_OPEN = AtDesk(
    "A move of notes is unfinished, so links may be broken. `radar-hooks janitor` finishes it.",
    "Das Verschieben von Notizen ist nicht abgeschlossen, Links können defekt sein. "
    "`radar-hooks janitor` schließt es ab.",
)
SAVE_CLASHED = AtDesk(
    "{path}: another program's save clashed with our write. Run `radar-hooks doctor`.",
    "{path}: Ein anderes Programm hat gespeichert, während wir schrieben. Führe "
    "`radar-hooks doctor` aus.",
)
IS_BEHIND = AtDesk("is behind ({version}, not {newest})", "ist veraltet ({version} statt {newest})")
LACKS_MEANING = AtDesk(
    "lacks the better search that {machine} has", "hat nicht die bessere Suche von {machine}"
)
