"""Text to terms, the same for notes and prompts. It runs on the prompt path, so it does without `re`.

No language is guessed: a word yields its English and its German stem. What looks technical also yields itself
whole, and a version yields nothing else, so that 1.9.7 does not match 9.7.1.
"""

from __future__ import annotations

from tantivy import Filter, TextAnalyzer, TextAnalyzerBuilder, Tokenizer

from radar_hooks.search.stopwords import FUNCTION_WORDS

GRAM = 4
_MAX_CHARS = 64
_HASH_PREFIX = 7
_HEX = "0123456789abcdef"
_MAX_CHUNK = 1000
_JOINERS = "._-/"
_SEPARATORS = dict.fromkeys(map(ord, ',;"{}[]()<>|&'), " ")


def _stemmer(language: str) -> TextAnalyzer:
    return (
        TextAnalyzerBuilder(Tokenizer.raw())
        .filter(Filter.stemmer(language))
        .filter(Filter.ascii_fold())
        .build()
    )


_english, _german = _stemmer("english").analyze, _stemmer("german").analyze


def normalize(text: str) -> str:
    if text.isascii():
        return text
    import unicodedata

    return unicodedata.normalize("NFC", text)


def fold(word: str) -> str:
    word = word.casefold()
    return word if word.isascii() else word.replace("ä", "ae").replace("ö", "oe").replace("ü", "ue")


def stems(word: str) -> tuple[str, ...]:
    """Of a folded word."""
    english, german = _english(word)[0], _german(word)[0]
    return (english,) if english == german else (english, german)


def grams(word: str) -> list[str]:
    """Of a folded word. They find compounds, typos and inflections that the stemmers miss."""
    padded = f"_{word}_"
    return [padded[i : i + GRAM] for i in range(len(padded) - GRAM + 1)]


def chunks(text: str) -> list[str]:
    """Runs of text without spaces. Minified text is taken apart, since `split` reads only the start of a blob."""
    found = text.split()
    if len(text) <= _MAX_CHUNK or max(map(len, found), default=0) <= _MAX_CHUNK:
        return found
    spaced = [chunk.translate(_SEPARATORS) if len(chunk) > _MAX_CHUNK else chunk for chunk in found]
    return [chunk[:_MAX_CHUNK] for chunk in " ".join(spaced).split()]


def tokens(chunk: str) -> list[str]:
    return "".join(
        [c if c.isalnum() or c in _JOINERS else "/" if c == "\\" else " " for c in chunk]
    ).split()


def split(chunk: str) -> tuple[list[str], list[str]]:
    """The folded words and the identifiers in a run of text without spaces."""
    bare = chunk.strip(".,;:!?()\"'*`")
    if bare.isalpha() and (bare.islower() or bare.istitle() or bare.isupper()):
        return _content([bare]), []
    words: list[str] = []
    identifiers: list[str] = []
    chunk = chunk[:_MAX_CHUNK]
    for token in tokens(chunk):
        head = token.strip(_JOINERS)
        _split_token(head, words, identifiers)
        for _ in range(2 if "-" in head else 0):
            if head := compound_head(head):
                _split_token(head, [], identifiers)
    if "::" in chunk or chunk.count(":") >= 5:
        identifiers += _addresses(chunk)
    return _content(words), [
        name for name in dict.fromkeys(identifiers) if 1 < len(name) <= _MAX_CHARS
    ]


def compound_head(token: str) -> str:
    """The name to which prose has joined a word, as in PROJ-4711-Ticket and rclone.conf-based; else empty."""
    head, _, word = token.rpartition("-")
    last = head.rpartition("/")[2]
    return head if word.isalpha() and (word.istitle() or "_" in last or "." in last) else ""


def _addresses(chunk: str) -> list[str]:
    """IPv6 and MAC addresses, but neither times of day nor Foo::bar."""
    found = []
    for run in "".join([c if c.isalnum() or c == ":" else " " for c in chunk.lower()]).split():
        label, _, rest = run.partition(":")
        run = rest if label.strip(_HEX) else run
        run = run if run.endswith("::") else run.removesuffix(":")
        groups = run.split(":")
        is_hex = all(len(group) <= 4 and not group.strip(_HEX) for group in groups)
        if is_hex and ("::" in run or len(groups) >= 6) and any(map(str.isdigit, run)):
            found.append(run)
    return found


def _content(words: list[str]) -> list[str]:
    return [
        word
        for word in map(fold, words)
        if 1 < len(word) <= _MAX_CHARS and word not in FUNCTION_WORDS
    ]


def _split_token(token: str, words: list[str], identifiers: list[str]) -> None:
    segments = [segment.strip(_JOINERS) for segment in token.split("/")]
    if len(segments) > 1:
        identifiers += [fold(token), fold("/".join(segments[-2:]))]
    for segment in segments:
        if version := _version(segment):
            identifiers.append(version)
        elif _is_hash(segment):
            identifiers.append(segment[:_HASH_PREFIX].lower())  # the short form finds the long one
        else:
            _split_name(segment, words, identifiers)


def _split_name(name: str, words: list[str], identifiers: list[str]) -> None:
    if "." in name:
        identifiers.append(fold(name))
    for piece in name.replace("_", "-").split("-"):
        if "." in piece and (
            version := _version(
                piece.lstrip("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")
            )
        ):
            identifiers.append(version)
    for dotted in name.split("."):
        parts = [part for piece in dotted.replace("_", "-").split("-") for part in _humps(piece)]
        if (len(parts) > 1 and not dotted[-1].isdigit()) or (len(parts) > 1 and "." not in name):
            identifiers.append(fold("".join(parts)))  # getUserId and get_user_id meet here
        for part in parts:
            if part.isalpha():
                words.append(part)
            elif not part.isdigit():
                identifiers.append(fold(part))
                words += [
                    letters
                    for letters in [part.rstrip("0123456789")]
                    if len(letters) > 2 and letters.isalpha()
                ]
            elif "." not in name:
                identifiers.append(part)


def _version(text: str) -> str:
    """`v1.9.7` and `1.9.7.tar.gz` give 1.9.7; addresses and decimals count too."""
    numbers: list[str] = []
    for part in text.removeprefix("v").removeprefix("V").split("."):
        if not part.isdigit():
            return (
                ".".join(numbers) if len(numbers) > 1 and part.isalpha() and "-" not in text else ""
            )
        numbers.append(part)
    return ".".join(numbers) if len(numbers) > 1 else ""


def _is_hash(text: str) -> bool:
    return (
        len(text) >= _HASH_PREFIX
        and not text.strip(_HEX)
        and not (text.isdigit() or text.isalpha())
    )


def _humps(piece: str) -> list[str]:
    if piece.islower() or piece.isupper() or piece.isdigit():
        return [piece]
    parts, start = [], 0
    for i in range(2, len(piece)):
        if piece[i].isupper() and (
            not piece[i - 1].isupper() or (piece[i + 1 : i + 3].islower() and piece[i + 2 :])
        ):
            parts.append(piece[start:i])
            start = i
    return [*parts, piece[start:]] if piece else []


def terms(text: str) -> list[str]:
    found: list[str] = []
    for chunk in chunks(text):
        words, identifiers = split(chunk)
        found += [stem for word in words for stem in stems(word)]
        found += identifiers
    return found
