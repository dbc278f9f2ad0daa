"""What the desk says inside a rendered note."""

from radar_hooks.core.texts import Text

CUT = Text(
    "This note is too long to show whole. Open it in your editor to read the rest.",
    "Diese Notiz ist zu lang, um sie ganz zu zeigen. Den Rest liest du in deinem Editor.",
)
BROKEN = Text("There is no note {target}", "Es gibt keine Notiz {target}")
NOT_OPENED = Text("The desk does not open {target}", "{target} lässt sich hier nicht öffnen")
REMOTE_IMAGE = Text("Image: {name}", "Bild: {name}")
DONE = Text("done", "erledigt")
OPEN = Text("open", "offen")
