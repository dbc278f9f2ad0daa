"""The answer to "remember this": one line on how to write a note."""

from radar_hooks.core import text
from radar_hooks.core.texts import openings
from radar_hooks.core.texts import requests as texts
from radar_hooks.vault.marker import Vault


def line(vault: Vault) -> str:
    """It opens as the briefing does, by which recall knows it again if it is pasted back."""
    language = vault.settings["language"]
    opening = openings.BRIEFING.say(language, root=text.printable(vault.root), count="")
    return f"{opening} {texts.REMEMBER.say(language)}"
