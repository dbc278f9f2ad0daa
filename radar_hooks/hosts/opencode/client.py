"""Start OpenCode against a mock model, with every other provider turned off."""

import json
from collections.abc import Iterable

from radar_hooks.hosts.client_setup import ClientSetup, Launch
from radar_hooks.hosts.opencode import places
from radar_hooks.hosts.opencode.settings import settings_files
from radar_hooks.hosts.settings.settings_file import lenient_values
from radar_hooks.hosts.spec import HostSpec
from radar_hooks.hosts.transcript import object_field

_PROVIDER = "radar-mock"
_MODEL = f"{_PROVIDER}/mock"
_TURNED_OFF = ("MODELS_FETCH", "DEFAULT_PLUGINS", "AUTOUPDATE", "LSP_DOWNLOAD", "SHARE")


def variables(program: str, url: str, servers_to_leave_off: Iterable[str] = ()) -> dict[str, str]:
    """Return what makes the client talk to the mock alone. These settings beat the user's."""
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"{url}/v1", "apiKey": "dummy"},
        "models": {"mock": {}},
    }
    settings = {
        # Kilo asks Apertis for its models whenever it has a key, enabled or not.
        "provider": {_PROVIDER: provider, "apertis": {"options": {"apiKey": "", "baseURL": url}}},
        "mcp": {name: {"enabled": False} for name in servers_to_leave_off},
        "enabled_providers": [_PROVIDER],
        "model": _MODEL,
        "small_model": _MODEL,
        "share": "disabled",
    }
    own = {f"DISABLE_{feature}": "1" for feature in _TURNED_OFF}
    own["CONFIG_CONTENT"] = json.dumps(settings)
    own["AUTH_CONTENT"] = "{}"  # a sign-in may fetch settings from its service
    own["TELEMETRY_LEVEL"] = "off"
    found = {places.variable(program, name): value for name, value in own.items()}
    found["npm_config_offline"] = "true"  # the client installs a package for plugins' authors
    return found


def _launch(host: HostSpec, url: str, folder: str) -> Launch:
    files = settings_files(host)
    servers = [name for path in files for name in object_field(lenient_values(path), "mcp")]
    found = variables(host.program, url, servers)
    found[places.variable(host.program, "DB")] = ":memory:"  # the probe is no session to keep
    return Launch(["run", "--model", _MODEL], found)


SETUP = ClientSetup(launch=_launch)
