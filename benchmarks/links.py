"""Compare our link reader with markdown-it-py: `python benchmarks/links.py VAULT...`.

Wiki links are only counted, since CommonMark has none. A target counts once for each note.
"""

import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token

from radar_hooks.vault.markdown import links
from radar_hooks.vault.markdown.note import Note


def destinations(tokens: Sequence[Token]) -> Iterator[str]:
    for token in tokens:
        if token.type in ("link_open", "image") and token.markup != "autolink":
            address = token.attrs.get("href", token.attrs.get("src"))
            yield unquote(str(address).partition("#")[0])
        yield from destinations(token.children or [])


def compare(vault: Path) -> None:
    parser = MarkdownIt()
    both = missed = extra = wiki = 0
    seconds = 0.0
    for path in sorted(vault.rglob("*.md")):
        note = Note(path.name, path.read_bytes())
        started = time.process_time()
        found = links.read(note.lines, note.body_line)
        seconds += time.process_time() - started
        wiki += sum(link.style == "wiki" for link in found)
        in_body = [link for link in found if link.line >= note.body_line]
        ours = {link.target for link in in_body if link.style != "wiki"}
        theirs = set(destinations(parser.parse(note.body)))
        both += len(ours & theirs)
        missed += len(theirs - ours)
        extra += len(ours - theirs)
        for target in sorted(ours ^ theirs):
            print(f"  {path.relative_to(vault)}: {target} (ours: {target in ours})")
    print(f"{vault.name}: {both} agree, {missed} missed, {extra} extra", end="; ")
    print(f"{wiki} wiki links; {seconds:.2f} s of CPU")


if __name__ == "__main__":
    for folder in sys.argv[1:]:
        compare(Path(folder))
