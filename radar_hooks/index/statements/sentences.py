"""Where a paragraph's sentences and a code block's commands start and end."""

_CLOSERS = "\"'”“’)]*_~"
_OPENERS = "\"'“„([*_"
_ABBREVIATIONS = frozenset(
    "vs cf etc incl approx resp fig dr mr mrs ms prof st bzw ca ggf evtl inkl exkl usw vgl nr "
    "bspw sog max min mind abs zzgl bzgl tel str".split()
)
_FULL_STOPS = "。！？"
_GOES_ON = ("\\", "&&", "|", " `", " ^", ",", "(", "[", "=")
_CARRIES_ON = ("--", "&&", "|", ")", "]")
_MAX_ORDINAL = 2  # digits, as in "am 3. März"

Span = tuple[int, int]


def of_prose(paragraph: str) -> list[Span]:
    """When in doubt a sentence goes on, since too much is safer than half."""
    for stop in _FULL_STOPS:
        paragraph = paragraph.replace(stop, "\0 ")
    spans = []
    start = position = 0
    ticks = strikes = 0
    words = paragraph.split(" ")
    for word, following in zip(words, [*words[1:], ""], strict=True):
        end = position + len(word)
        if word.isalnum():
            position = end + 1
            continue
        is_full_stop = word.endswith("\0")
        position = end if is_full_stop else end + 1
        ticks += word.count("`")
        strikes += word.count("~~")
        if ticks % 2 or strikes % 2 or not following:
            continue
        if is_full_stop or _ends_sentence(word, following):
            spans.append((start, end))
            start = position
    return [*spans, (start, end)]


def _ends_sentence(word: str, following: str) -> bool:
    word = word.rstrip(_CLOSERS)
    if not word.endswith((".", "!", "?")) or following.lstrip(_OPENERS)[:1].islower():
        return False
    if not word.endswith("."):
        return len(word) > 1
    stem = word[:-1].lstrip(_OPENERS).lower()
    if stem.isdigit():
        return len(stem) > _MAX_ORDINAL
    is_initials = all(len(letter) <= 1 for letter in stem.split("."))
    return not is_initials and stem not in _ABBREVIATIONS


def continues_command(above: str, line: str) -> bool:
    return above.endswith(_GOES_ON) or line.startswith(_CARRIES_ON)
