"""Start Pi against a mock of OpenAI's chat completions."""

import os

from radar_hooks.core.fastjson import Json
from radar_hooks.core.store import local
from radar_hooks.hosts.client_setup import ClientSetup, Launch
from radar_hooks.hosts.settings.settings_file import read_bytes
from radar_hooks.hosts.spec import HostSpec

MOCK_ARGUMENTS = ["--provider", "mock", "--model", "mock"]


def mock_models(url: str) -> Json:
    provider = {
        "baseUrl": f"{url}/v1",
        "api": "openai-completions",
        "apiKey": "dummy",
        "models": [{"id": "mock"}],
    }
    return {"providers": {"mock": provider}}


def _launch(host: HostSpec, url: str, folder: str) -> Launch:
    # The person's folder holds logins, a proxy and extensions that may call any provider, so Pi
    # gets a folder with nothing of theirs but our script.
    own_folder = os.path.join(folder, "pi")
    local.write_json(os.path.join(own_folder, "models.json"), mock_models(url))
    script = read_bytes(host.hooks_file)
    if script is not None:
        local.write_bytes(os.path.join(own_folder, host.hooks_file_name), script)
    variables = {host.folder_variable: own_folder, "PI_OFFLINE": "1"}
    return Launch(["-p", "--no-session", "--no-approve", *MOCK_ARGUMENTS], variables)


SETUP = ClientSetup(launch=_launch, harmless_variables=("PI_PACKAGE_DIR",))
