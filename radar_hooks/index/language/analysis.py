"""Text to terms, the same for notes and prompts. Hooks run this, so it does without `re`.

A word yields its stems. What looks technical also yields itself whole, and a version yields nothing
else, so that 1.9.7 does not match 9.7.1. Only in a note does it also yield its start, 1.9.
"""

from __future__ import annotations

from radar_hooks.index.language import scripts, unseen
from radar_hooks.index.language.spelling import fold_word
from radar_hooks.index.language.stemming import stems as stems
from radar_hooks.index.language.stopwords import FUNCTION_WORDS

GRAM = 4
DIGITS = "0123456789"
JOINERS = "._-/"
PUNCTUATION = ".,;:!?()\"'*`"
_LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
_HEX = "0123456789abcdef"
_MAX_CHARS = 64
_MAX_CHUNK = 1000
_MAX_JOINED_WORDS = 2
_HASH_PREFIX = 7
_MAC_GROUPS = 6
_SEPARATORS = dict.fromkeys(map(ord, ',;"{}[]()<>|&'), " ")
_ASCII_TOKENS = {code: code for code in range(128)}  # spares `tokens` a loop over the characters
_ASCII_TOKENS.update({code: ord(" ") for code in range(128) if not chr(code).isalnum()})
_ASCII_TOKENS.update(str.maketrans(JOINERS + "\\", JOINERS + "/"))
_NET = ("NET", "Net", "net")
_NET_FAMILY = ("asp", "ado", "vb")


def terms(text: str) -> list[str]:
    """Return the terms that this text looks for."""
    found: list[str] = []
    for chunk in chunks(text):
        words, identifiers = split(chunk)
        for word in words:
            found += stems(word)
        found += identifiers
    return found


def note_terms(text: str) -> list[str]:
    """Return the terms under which this text is found."""
    found = terms(text)
    return found + version_starts(found) + inner_groups(text)


def version_starts(identifiers: list[str]) -> list[str]:
    """Return 172.19 and 172.19.44 for 172.19.44.7."""
    found = []
    for name in identifiers:
        if "." not in name:
            continue
        parts = name.lstrip(_LETTERS).split(".")  # as in v3.12.0rc1
        for length in range(2, len(parts)):
            if not all(map(str.isdigit, parts[:length])):
                break
            found.append(".".join(parts[:length]))
    return found


def inner_groups(text: str) -> list[str]:
    found = []
    for chunk in chunks(text):
        if scripts.is_grouped(chunk):
            found += scripts.inner_groups(chunk)
    return found


def is_whole(word: str) -> bool:
    """Say whether a word matches only as it is, like C++ or a group of Chinese characters."""
    return word[-1] in "+#" or word[0] == "." or scripts.is_grouped(word)


def grams(word: str) -> list[str]:
    """Return a folded word's letter groups, which find compounds, typos and odd inflections."""
    if not (word.isascii() and word.isalpha()) and is_whole(word):
        return [word]
    padded = f"_{word}_"
    return [padded[i : i + GRAM] for i in range(len(padded) - GRAM + 1)]


def chunks(text: str) -> list[str]:
    """Split text, as a reader sees it, at spaces and where the script changes."""
    text = unseen.for_matching(text)
    found = text.split()
    if not text.isascii():
        found = [part for chunk in found for part in scripts.separate(chunk)]
    if len(text) <= _MAX_CHUNK or max(map(len, found), default=0) <= _MAX_CHUNK:
        return found
    shorter = []  # minified text is cut further, since `split` reads only its start
    for chunk in found:
        if len(chunk) > _MAX_CHUNK:
            shorter += [part[:_MAX_CHUNK] for part in chunk.translate(_SEPARATORS).split()]
        else:
            shorter.append(chunk)
    return shorter


def tokens(chunk: str) -> list[str]:
    """Return the runs of letters, digits and joiners. A backslash counts as a slash."""
    if chunk.isascii():
        return chunk.translate(_ASCII_TOKENS).split()
    return _runs(chunk.replace("\\", "/"), JOINERS)


def _runs(text: str, joiners: str) -> list[str]:
    return "".join([c if c.isalnum() or c in joiners else " " for c in text]).split()


def split(chunk: str) -> tuple[list[str], list[str]]:
    """Return the folded words and the identifiers in one of the chunks."""
    if not chunk.isascii() and scripts.is_grouped(chunk):
        return scripts.groups(chunk), []
    bare = chunk.strip(PUNCTUATION)
    is_word = bare.isalpha() and (bare.islower() or bare.istitle() or bare.isupper())
    if is_word and bare not in _NET:
        return _content_words([bare]), []
    words: list[str] = []
    identifiers: list[str] = []
    chunk = chunk[:_MAX_CHUNK]
    for token in tokens(chunk):
        head = token.strip(JOINERS)
        _split_token(head, words, identifiers)
        if "-" not in head:
            continue
        for _ in range(_MAX_JOINED_WORDS):
            head = compound_head(head)
            if head:
                _split_token(head, [], identifiers)
    if "::" in chunk or chunk.count(":") >= _MAC_GROUPS - 1:
        identifiers += _addresses(chunk)
    if "++" in chunk or "#" in chunk:
        _add_names_with_signs(chunk, words, identifiers)
    if ".net" in chunk.lower() and _names_dotnet(chunk):
        words = [word for word in words if word not in _NET] + [".net"]
    identifiers = [name for name in dict.fromkeys(identifiers) if 1 < len(name) <= _MAX_CHARS]
    return _content_words(words), identifiers


def _add_names_with_signs(chunk: str, words: list[str], identifiers: list[str]) -> None:
    """Find C++, F# and C++17, but neither a+b nor page#anchor."""
    for run in _runs(chunk, "+#"):
        name = run.rstrip(DIGITS)
        letters = name.rstrip("+#")
        signs = name.removeprefix(letters)
        if letters.isalpha() and (signs == "++" or (signs == "#" and len(letters) == 1)):
            words.append(name)
            if name != run:
                identifiers.append(fold_word(run))


def _names_dotnet(chunk: str) -> bool:
    """Tell .NET and ASP.NET from example.net and .netrc."""
    for run in _runs(chunk, "."):
        before, _, last = run.rstrip(DIGITS + ".").rpartition(".")
        if last not in _NET or "." not in run.rstrip(DIGITS + "."):
            continue
        if not before or before.lower() in _NET_FAMILY or last == "NET":
            return True
    return False


def compound_head(token: str) -> str:
    """Return the name to which prose has joined a word, as in PROJ-4711-Ticket, or else ""."""
    head, _, word = token.rpartition("-")
    file_name = head.rpartition("/")[2]
    if word.isalpha() and (word.istitle() or "_" in file_name or "." in file_name):
        return head
    return ""


def _addresses(chunk: str) -> list[str]:
    """Find IPv6 and MAC addresses, but neither times of day nor Foo::bar."""
    found = []
    for run in _runs(chunk.lower(), ":"):
        label, _, rest = run.partition(":")
        if label.strip(_HEX):
            run = rest
        if not run.endswith("::"):
            run = run.removesuffix(":")
        groups = run.split(":")
        is_hex = all(len(group) <= 4 and not group.strip(_HEX) for group in groups)
        is_whole = "::" in run or len(groups) >= _MAC_GROUPS
        if is_hex and is_whole and any(map(str.isdigit, run)):
            found.append(run)
    return found


def _content_words(words: list[str]) -> list[str]:
    kept = []
    for word in words:
        folded = fold_word(word)
        if 1 < len(folded) <= _MAX_CHARS and folded not in FUNCTION_WORDS:
            kept.append(folded)
    return kept


def _split_token(token: str, words: list[str], identifiers: list[str]) -> None:
    """Add what the token yields to the two lists."""
    if token.isalpha() and token[1:].islower():
        words.append(token)  # most end here
        return
    segments = [segment.strip(JOINERS) for segment in token.split("/")]
    if len(segments) > 1:
        identifiers.append(fold_word(token))
        identifiers.append(fold_word("/".join(segments[-2:])))
    for segment in segments:
        version = _version(segment)
        if version:
            identifiers.append(version)
        elif _is_hash(segment):
            identifiers.append(segment[:_HASH_PREFIX].lower())  # the short form finds the long one
        else:
            _split_name(segment, words, identifiers)


def _split_name(name: str, words: list[str], identifiers: list[str]) -> None:
    has_dot = "." in name
    dashed = name.replace("_", "-")
    if has_dot:
        identifiers.append(fold_word(name))
        for piece in dashed.split("-"):
            version = _version(piece.lstrip(_LETTERS))  # as in python3.11
            if version:
                identifiers.append(version)
    for between_dots in dashed.split("."):
        parts = []
        for piece in between_dots.split("-"):
            parts += _camel_case_parts(piece)
        if len(parts) > 1 and not (has_dot and between_dots[-1].isdigit()):
            identifiers.append(fold_word("".join(parts)))  # getUserId and get_user_id meet here
        for part in parts:
            if part.isalpha():
                words.append(part)
            elif not part.isdigit():
                identifiers.append(fold_word(part))
                letters = part.rstrip(DIGITS)
                if len(letters) > 2 and letters.isalpha():
                    words.append(letters)
            elif not has_dot:
                identifiers.append(part)


def _version(text: str) -> str:
    """Read 1.9.7 from `v1.9.7` or `1.9.7.tar.gz`. Addresses and decimals count as versions too."""
    numbers = []
    for part in text.removeprefix("v").removeprefix("V").split("."):
        if part.isdigit():
            numbers.append(part)
        elif part.isalpha() and "-" not in text:
            break
        else:
            return ""
    if len(numbers) < 2:
        return ""
    return ".".join(numbers)


def _is_hash(text: str) -> bool:
    if len(text) < _HASH_PREFIX or text.strip(_HEX):
        return False
    return not text.isdigit() and not text.isalpha()


def _camel_case_parts(piece: str) -> list[str]:
    if not piece:
        return []
    if piece.islower() or piece.isupper() or piece.isdigit():
        return [piece]
    parts = []
    start = 0
    for i in range(2, len(piece)):
        if not piece[i].isupper():
            continue
        following = piece[i + 1 : i + 3]
        ends_acronym = len(following) == 2 and following.islower()  # the S of HTTPServer
        if ends_acronym or not piece[i - 1].isupper():
            parts.append(piece[start:i])
            start = i
    parts.append(piece[start:])
    return parts
