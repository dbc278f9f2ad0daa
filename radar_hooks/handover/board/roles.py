"""What a lane is for, as its name or the Kanban plugin's markers say."""

import re

from radar_hooks.core.folding import fold
from radar_hooks.vault.markdown import decoration

OPEN = "open"
DOING = "doing"
DONE = "done"
ARCHIVE = "archive"
FINISHED = (DONE, ARCHIVE)

# The plugin writes "Complete" and "Archive" in the language of Obsidian. These words are from
# its src/lang/locale. Where it has no translation, it writes English.
_PLUGIN_WORDS = {
    "en": ("complete", "archive"),
    "de": ("fertiggestellt", "archiv"),
    "es": ("completado", "archivado"),
    "hr": ("dovršeno", "arhiviraj"),
    "it": ("completato", "archivio"),
    "ja": ("完了", "アーカイブ"),
    "ko": ("완료됨", "보관됨"),
    "pt-br": ("concluído", "arquivo"),
    "ru": ("выполнено", "архивировать"),
    "zh-cn": ("完成", "归档"),
    "zh-tw": ("完成", "封存"),
}
_COMPLETE = {complete for complete, _ in _PLUGIN_WORDS.values()}
_ARCHIVE = {archive for _, archive in _PLUGIN_WORDS.values()}
_NAMES = {
    OPEN: "open|offen|to ?do|todos|backlog|zu erledigen|zu tun|aufgaben|neu|new|next|ready|geplant",
    DOING: "doing|in progress|wip|active|in arbeit|in bearbeitung|läuft|laufend|aktiv",
    DONE: "|".join(["done|completed|finished|erledigt|fertig|abgeschlossen", *sorted(_COMPLETE)]),
    ARCHIVE: "archive?",
}


def by_name(name: str) -> str:
    """Return the role of a lane like "2. 🚧 **Doing**", or "" if the name says none."""
    return _role(decoration.parts(name).text)


def before_subtitle(name: str) -> str:
    """Return the role of a lane like "Doing — this week", which is less certain."""
    return _role(decoration.parts(name).title)


def _role(text: str) -> str:
    words = " ".join(re.findall(r"[^\W_]+", text))
    for role, pattern in _NAMES.items():
        if re.fullmatch(pattern, words):
            return role
    return ""


def marks_complete(line: str) -> bool:
    """Above a lane's cards, such a line makes it a done lane."""
    text = line.strip()
    return text.startswith("**") and text.endswith("**") and fold(text[2:-2]) in _COMPLETE


def names_archive(name: str) -> bool:
    """Below a rule, such a heading starts the plugin's archive. Elsewhere it may mean "file"."""
    return fold(name) in _ARCHIVE
