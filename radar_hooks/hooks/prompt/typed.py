"""What the person says in a prompt, without what is pasted or quoted."""

from __future__ import annotations

from radar_hooks.index.language import prompt

_ENDS = 600  # characters at each end of a long prompt; what lies between is seldom typed
_QUOTES = {'"': '"', "\u201e": "\u201c", "\u201c": "\u201d", "\u00bb": "\u00ab", "`": "`"}
_DOCUMENT_STARTS = ("# ", "## ", "### ", "<command-", "Base directory for this skill")
_QUOTED_STARTS = (">", "|", "[", "#", "/*", "* @")
_REPORT_STARTS = tuple("error: warning: warn: hint: note: fatal: remote: usage:".split())


def text(asked: str) -> str:
    lines = []
    for line in _ends(_prose(asked)):
        is_report = line.lower().startswith(_REPORT_STARTS)
        is_output = prompt.is_output(line.partition(": ")[0])  # "Merk dir: 10.0.0.1:80" is none
        if not (is_report or is_output or line.lstrip().startswith(_QUOTED_STARTS)):
            lines.append(_unquoted(line))
    return "\n".join(lines)


def _prose(asked: str) -> str:
    """Leave out fenced blocks, and all from where a plan or a command's template begins."""
    prose = "\n" + "\n".join(prompt.without_wrappers(asked).split("```")[::2])
    for start in _DOCUMENT_STARTS:
        prose = prose.partition(f"\n{start}")[0]
    return prose


def _ends(prose: str) -> list[str]:
    if len(prose) <= 2 * _ENDS:
        return prompt.without_our_lines(prose.splitlines())
    # A sentence that is cut may have been a question, and a line that is cut a quotation.
    head = prose[:_ENDS]
    head = head[: max(head.rfind("\n"), head.rfind(". "), 0)]
    tail = prose[-_ENDS:]
    tail = tail.partition("\n" if "\n" in tail.rstrip() else ". ")[2]
    return prompt.without_our_lines(f"{head}\n{tail}".splitlines())


def _unquoted(line: str) -> str:
    """Make one word of each quotation, so that nothing in it is taken as said."""
    for opening, closing in _QUOTES.items():
        kept = ""
        while opening in line:
            before, _, rest = line.partition(opening)
            quoted, _, line = rest.partition(closing)
            kept += f"{before}_{'_'.join(quoted.split())}_"
        line = kept + line
    return line
