"""Make users' text safe to show on one line."""

MONTHS = {
    "en": "January February March April May June July August September October November December".split(),
    "de": "Januar Februar März April Mai Juni Juli August September Oktober November Dezember".split(),
}
_INVISIBLE = dict.fromkeys(
    [*range(32), *range(127, 160), *range(0x2028, 0x202F), *range(0x2066, 0x206A)], " "
)
# Hosts wrap injected text in these tags, so a note must not open or close one.
_HOST_TAGS = ("system", "hook_context", "task-notification", "untrusted_context")


def printable(text: str) -> str:
    text = text.translate(_INVISIBLE)
    if "<" in text:
        first, *rest = text.split("<")
        text = first + "".join(
            ("‹" if p.lstrip("/ ").lower().startswith(_HOST_TAGS) else "<") + p for p in rest
        )
    return text


def one_line(text: str, max_bytes: int = 100_000) -> str:
    text = " ".join(printable(text).split())
    data = text.encode(errors="replace")
    if len(data) <= max_bytes:
        return data.decode()
    return data[: max(0, max_bytes - 3)].decode(errors="ignore") + "…"


def size(text: str) -> int:
    return len(text.encode(errors="replace"))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
