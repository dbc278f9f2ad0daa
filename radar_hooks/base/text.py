"""Make users' text safe to show on one line."""

MONTHS = {
    "en": (
        "January February March April May June July August September October November December"
    ).split(),
    "de": (
        "Januar Februar März April Mai Juni Juli August September Oktober November Dezember"
    ).split(),
}
# Control characters, line separators, and the marks that turn the direction of writing.
_INVISIBLE = dict.fromkeys(
    [*range(32), *range(127, 160), *range(0x2028, 0x202F), *range(0x2066, 0x206A)], " "
)
# Hosts wrap injected text in these tags, so a note must not open or close one.
_HOST_TAGS = ("system", "hook_context", "task-notification", "untrusted_context")


def printable(text: str) -> str:
    text = text.translate(_INVISIBLE)
    parts = text.split("<")
    shown = [parts[0]]
    for part in parts[1:]:
        if part.lstrip("/ ").lower().startswith(_HOST_TAGS):
            shown.append("‹" + part)
        else:
            shown.append("<" + part)
    return "".join(shown)


def one_line(text: str, max_bytes: int = 100_000) -> str:
    text = " ".join(printable(text).split())
    data = text.encode(errors="replace")
    if len(data) <= max_bytes:
        return data.decode()
    return data[: max(0, max_bytes - size("…"))].decode(errors="ignore") + "…"


def size(text: str) -> int:
    return len(text.encode(errors="replace"))


def count(number: int, noun: str) -> str:
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {noun}s"
