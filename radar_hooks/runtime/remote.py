"""An MCP server of release 0.1.0 imports this at its first write through a service.

That can be after an upgrade, so the name stays for as long as `child.MOVED` does. Nothing of
today's may import it.
"""

import importlib

_client = importlib.import_module("radar_hooks.operations.delivery.service_client")
call = _client.call
stored_token = _client.stored_token
