"""One request to write: who makes it and when, and what it has written so far."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NotRequired, TypedDict

from radar_hooks.core import lazy_re
from radar_hooks.core.actor import Actor, Signature
from radar_hooks.core.decoding import readable
from radar_hooks.core.errors import NotWritten, Refused
from radar_hooks.core.secrets import secrets
from radar_hooks.core.texts import at_desk
from radar_hooks.vault.context import Context
from radar_hooks.vault.markdown import dates, entries, marks, notices
from radar_hooks.vault.markdown.headers import header
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.writing import git_rules, shown, splice, write

MAX_TEXT_BYTES = 1_000_000
_LEADING_BLANK_LINES = lazy_re.compile(r"\A(?:[ \t]*\n)+")
_CONTROL_CHARACTER = lazy_re.compile(r"[\x00-\x1f\x7f-\x9f]")


class Written(TypedDict):
    """The result of one write, as commands, tools and the service report it."""

    path: str
    sha256: str
    changed: bool
    warnings: NotRequired[list[str]]


@dataclass
class Writer:
    context: Context
    now: float
    id: str  # the same for each attempt at one request, so that a repeat writes nothing
    receipts: list[write.Receipt] = field(default_factory=list)
    touched: list[str] = field(default_factory=list)
    announced: int = 0  # how many of the touched files other machines have been told of
    abandoned: bool = False  # its caller has been told that it failed
    # By path, the SHA-256 that a file must still have when this request first writes it.
    expected: Mapping[str, str] = field(default_factory=dict)

    @property
    def vault(self) -> Vault:
        return self.context.vault

    @property
    def actor(self) -> Actor:
        return self.context.actor

    @property
    def language(self) -> str:
        return self.vault.settings["language"]

    @property
    def signature(self) -> Signature:
        return Signature(by=self.actor.name, at=dates.stamp(self.now), machine=self.actor.machine)

    @property
    def byline(self) -> str:
        return entries.byline(self.now, self.actor.name, self.actor.machine)

    @property
    def warnings(self) -> list[str]:
        """Say what the writes so far had to rescue."""
        return [warning for receipt in self.receipts for warning in receipt.warnings]

    def notice(self, kind: str, reason: str, link: str = "", measured: str = "") -> str:
        """Return the callout by which this request marks a note as corrected or superseded."""
        return notices.compose(
            kind,
            reason,
            language=self.language,
            byline=self.byline,
            id=self.id,
            link=link,
            measured=measured,
        )

    def rewrite(
        self, path: str, change: write.Change, keep: bool = True, about: Sequence[str] = ()
    ) -> Written:
        """The file becomes as private as the notes that it is `about`."""

        def unless_abandoned(old: bytes | None) -> bytes:
            if self.abandoned:
                raise NotWritten(f"did not write {path}: the drive took too long")
            if path in self.expected and path not in self.touched:
                shown.check(path, old, self.expected[path])
            return change(old)

        written = self.note_receipt(write.rewrite(self.vault, path, unless_abandoned, keep, about))
        git_rules.provide(self.vault, path)
        return written

    def edit(self, path: str, edit: splice.Edit) -> Written:
        return self.rewrite(path, lambda old: splice.apply(path, old, edit))

    def put(self, path: str, value: Mapping[str, object], about: Sequence[str] = ()) -> Written:
        """Write one of our own records under .radar/."""
        data = (json.dumps(value, indent=1, sort_keys=True) + "\n").encode()
        return self.rewrite(path, lambda _: data, keep=False, about=about)

    def note_receipt(self, receipt: write.Receipt) -> Written:
        self.receipts.append(receipt)
        self.touched.append(receipt.path)
        written = Written(path=receipt.path, sha256=receipt.sha256, changed=receipt.changed)
        if receipt.warnings:
            written["warnings"] = list(receipt.warnings)
        return written


def body_of(text: str, what: str = "text") -> str:
    """Return users' text as it goes into a note, where it cannot pass for one of our marks."""
    text = readable(text).replace("\r\n", "\n").replace("\r", "\n")
    text = text.replace("\0", "").lstrip("\ufeff")
    if not text.strip():
        fix = "Say it in a few words."
        if what == "text":
            fix = "Pass it on stdin."
        raise Refused(at_desk.EMPTY.instead_of(f"the {what} is empty"), fix)
    return marks.escape(_LEADING_BLANK_LINES.sub("", text).rstrip())


def line_of(text: str, what: str, most: int = 2000) -> str:
    words = _CONTROL_CHARACTER.sub(" ", body_of(text, what)).split()
    line = " ".join(words)
    if len(line) > most or not line:
        raise Refused(
            at_desk.TOO_LONG.instead_of(
                f"the {what} must have 1 to {most:,} characters", most=most
            ),
            "Shorten it; details belong in a note's text.",
        )
    return line


def screen(arguments: Mapping[str, object], allow_secret: bool) -> None:
    """Refuse oversized text and secrets before the vault is even asked."""
    for name, value in arguments.items():
        if not isinstance(value, str | list):
            continue
        for text in header.flatten(value):
            if len(text.encode(errors="replace")) > MAX_TEXT_BYTES:
                raise Refused(
                    at_desk.OVER_SIZE.instead_of(f"the {name} is over the size limit of 1 MB"),
                    "Split it into several notes.",
                )
            if not allow_secret:
                _refuse_secrets(name, text)


def _refuse_secrets(name: str, text: str) -> None:
    for kind, start, _ in secrets.find(text):
        line = text.count("\n", 0, start) + 1
        raise Refused(
            at_desk.SECRET.instead_of(
                f"nothing was written: line {line} of the {name} looks like a secret ({kind})",
                line=line,
            ),
            "Write where the secret is kept instead. If it is none, add --allow-secret.",
        )
