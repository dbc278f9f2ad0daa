"""Make the word table when the package is built, so that users do not need wordfreq's 71 MB."""

import hashlib
import sys
from importlib import metadata
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).parent
sys.path.insert(0, str(ROOT))

from radar_hooks.index.language import lexicon, spelling  # noqa: E402

TABLE = Path(lexicon.PATH)
NOTICE = TABLE.with_name("NOTICE.txt")
NOTICE_TEXT = """\
frequencies.bin is adapted from the English and German word lists of wordfreq {version}
by Robyn Speer (https://github.com/rspeer/wordfreq). The lists were merged, their frequencies
rounded, and their words replaced by hashes.

Like those lists, and unlike the rest of radar-hooks, it is licensed under Creative Commons
Attribution-ShareAlike 4.0 (CC BY-SA 4.0, https://creativecommons.org/licenses/by-sa/4.0/),
and comes without warranties.

wordfreq draws on Google Books Ngrams (http://books.google.com/ngrams), the Leeds Internet
Corpus, Wikipedia, ParaCrawl, OpenSubtitles (http://www.opensubtitles.org/), Twitter, and the
SUBTLEX word lists by Marc Brysbaert et al., which are freely available data.

Build: {digest}
"""


class WordTableHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if not is_current():
            TABLE.parent.mkdir(exist_ok=True)
            TABLE.write_bytes(lexicon.pack(frequencies()))
            NOTICE.write_bytes(notice())
        # Git ignores both files, which would keep them out of the wheel.
        for file in (TABLE, NOTICE):
            build_data["artifacts"].append("/" + file.relative_to(ROOT).as_posix())


def is_current() -> bool:
    return TABLE.exists() and NOTICE.exists() and NOTICE.read_bytes() == notice()


def notice() -> bytes:
    """The notice ends in a digest of the table and of the code that made it."""
    digest = hashlib.sha256()
    for file in (TABLE, __file__, lexicon.__file__, spelling.__file__):
        digest.update(Path(file).read_bytes())
    text = NOTICE_TEXT.format(version=metadata.version("wordfreq"), digest=digest.hexdigest())
    return text.encode()


def frequencies() -> list[tuple[str, int]]:
    import wordfreq

    found = []
    for language in ("en", "de"):
        # A list's nth entry holds the words that are n centibels below a Zipf frequency of 9.
        for centibels, words in enumerate(wordfreq.get_frequency_list(language, "small")):
            for word in words:
                found.append((spelling.fold_word(word), (900 - centibels) // 10))
    return found
