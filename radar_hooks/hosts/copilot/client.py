"""Start Copilot CLI against a mock of the chat completions API."""

import os

from radar_hooks.core.store import local
from radar_hooks.hosts.client_setup import ClientSetup, Launch
from radar_hooks.hosts.settings.settings_file import lenient_values
from radar_hooks.hosts.spec import HostSpec
from radar_hooks.hosts.transcript import object_field


def _launch(host: HostSpec, url: str, folder: str) -> Launch:
    # The person's own list of providers beats the variables, according to Copilot's manual.
    no_providers = os.path.join(folder, "providers.json")
    local.write_json(no_providers, {})
    variables = {
        "COPILOT_OFFLINE": "true",
        "COPILOT_PROVIDERS_CONFIG": no_providers,
        "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
        "COPILOT_PROVIDER_API_KEY": "dummy",
        "COPILOT_MODEL": "mock",
    }
    settings = lenient_values(host.mcp_file)
    off = [f"--disable-mcp-server={server}" for server in object_field(settings, "mcpServers")]
    return Launch(["--model", "mock", *off], variables)


SETUP = ClientSetup(
    launch=_launch, harmless_variables=("COPILOT_CACHE_HOME", "COPILOT_PKG_CACHE_HOME")
)
