"""One request to write: who makes it and when, and what it has written so far."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from radar_hooks.base import secrets
from radar_hooks.base.actor import Actor
from radar_hooks.base.decoding import readable
from radar_hooks.base.errors import NotWritten, Refused
from radar_hooks.markdown import dates, header
from radar_hooks.vault import splice, write
from radar_hooks.vault.marker import Vault

Json = dict[str, Any]
MAX_TEXT_BYTES = 1_000_000


@dataclass
class Writer:
    vault: Vault
    actor: Actor
    now: float
    id: str  # the same for each attempt at one request, so that a repeat writes nothing
    receipts: list[write.Receipt] = field(default_factory=list)
    touched: list[str] = field(default_factory=list)
    abandoned: bool = False  # its caller has been told that it failed

    @property
    def signature(self) -> dict[str, str]:
        return {"by": self.actor.name, "at": dates.stamp(self.now), "machine": self.actor.machine}

    @property
    def byline(self) -> str:
        return f"{dates.spoken(self.now)}, {self.actor.name} @ {self.actor.machine}"

    @property
    def warnings(self) -> list[str]:
        """What the writes so far had to rescue."""
        return [warning for receipt in self.receipts for warning in receipt.warnings]

    def say(self, english: str, german: str) -> str:
        return german if self.vault.settings["language"] == "de" else english

    def rewrite(self, path: str, change: write.Change, keep: bool = True) -> Json:
        def unless_abandoned(old: bytes | None) -> bytes:
            if self.abandoned:
                raise NotWritten(f"did not write {path}: the drive took too long")
            return change(old)

        return self.note_receipt(write.rewrite(self.vault, path, unless_abandoned, keep))

    def edit(self, path: str, edit: splice.Edit) -> Json:
        return self.rewrite(path, lambda old: splice.apply(path, old, edit))

    def put(self, path: str, value: Json) -> Json:
        """One of our own records under .radar/."""
        data = (json.dumps(value, indent=1, sort_keys=True) + "\n").encode()
        return self.rewrite(path, lambda _: data, keep=False)

    def note_receipt(self, receipt: write.Receipt) -> Json:
        self.receipts.append(receipt)
        self.touched.append(receipt.path)
        result: Json = {"path": receipt.path, "sha256": receipt.sha256, "changed": receipt.changed}
        if receipt.warnings:
            result["warnings"] = list(receipt.warnings)
        return result


def body_of(text: str, what: str = "text") -> str:
    """Users' text as it goes into a note: it cannot pass for one of our own marks."""
    text = (
        readable(text).replace("\r\n", "\n").replace("\r", "\n").replace("\0", "").lstrip("\ufeff")
    )
    if not text.strip():
        raise Refused(
            f"the {what} is empty",
            "Pass it on stdin." if what == "text" else "Say it in a few words.",
        )
    return re.sub(r"\A(?:[ \t]*\n)+", "", text).rstrip().replace("<!-- radar:", "&lt;!-- radar:")


def line_of(text: str, what: str, most: int = 2000) -> str:
    line = " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", body_of(text, what)).split())
    if len(line) > most or not line:
        raise Refused(
            f"the {what} must have 1 to {most:,} characters",
            "Shorten it; details belong in a note's text.",
        )
    return line


def screen(arguments: Json, allow_secret: bool) -> None:
    """What is refused before the vault is even asked."""
    for name, value in arguments.items():
        for text in header.flatten(value) if isinstance(value, str | list) else []:
            if len(text.encode(errors="replace")) > MAX_TEXT_BYTES:
                raise Refused(
                    f"the {name} is over the size limit of 1 MB", "Split it into several notes."
                )
            for kind, start, _ in [] if allow_secret else secrets.find(text):
                where = f"line {text.count(chr(10), 0, start) + 1} of the {name}"
                fix = "Write where the secret is kept instead. If it is none, add --allow-secret."
                raise Refused(f"nothing was written: {where} looks like a secret ({kind})", fix)
