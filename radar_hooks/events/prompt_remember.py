"""The answer to "remember this": one line on how to write a note."""

from radar_hooks.base import text
from radar_hooks.events import briefing_basics
from radar_hooks.texts import openings
from radar_hooks.texts import requests as texts
from radar_hooks.vault.marker import Vault


def line(vault: Vault, host: str) -> str:
    """It opens as the briefing does, by which recall knows it again if it is pasted back."""
    language = vault.settings["language"]
    opening = openings.BRIEFING.say(language, root=text.printable(vault.root), count="")
    advice = texts.REMEMBER.say(language, add=briefing_basics.how_to(host, language)["add"])
    return f"{opening} {advice}"
