"""Do the service's job once.

A fresh process imports this for every verdict, so it keeps clear of the MCP SDK.
"""

from radar_hooks.core.errors import RadarError
from radar_hooks.index import search
from radar_hooks.index.build import sample
from radar_hooks.knowledge.catalog import index
from radar_hooks.setup.doctor import writes
from radar_hooks.vault.context import Context


def prove(context: Context) -> None:
    vault = context.vault
    writes.prove_write(vault)
    probe = index.with_index(vault, lambda: sample.draw(context))
    if not probe:
        return
    # The model is left out: loading it can outlast the watchdog's patience, and each call would
    # keep it in memory.
    found = index.with_index(vault, lambda: search.search(vault, probe["prompt"]))
    if not found["hits"]:
        raise RadarError(f"a search for the text of {probe['path']} found nothing")
