"""What the desk says inside a rendered note."""

from radar_hooks.core.texts import Text

CUT = Text(
    "This note is too long to show whole. Open it in your editor to read the rest.",
    "Diese Notiz ist zu lang, um sie ganz zu zeigen. Den Rest liest du in deinem Editor.",
)
BROKEN = Text("There is no note {target}", "Es gibt keine Notiz {target}")
NOT_OPENED = Text("The desk does not open {target}", "{target} lässt sich hier nicht öffnen")
REMOTE_IMAGE = Text("Image: {name}", "Bild: {name}")
EMBEDS = {
    ".base": Text(
        "{name} is an Obsidian base, a table of notes. Open this note in Obsidian to see it.",
        "{name} ist eine Obsidian-Base, eine Tabelle von Notizen. Du siehst sie in Obsidian.",
    ),
    ".canvas": Text(
        "{name} is an Obsidian canvas. Open this note in Obsidian to see it.",
        "{name} ist ein Obsidian-Canvas. Du siehst ihn in Obsidian.",
    ),
}
DONE = Text("done", "erledigt")
OPEN = Text("open", "offen")
