"""Start Claude Code against a mock of the Anthropic API."""

import json
import os
import re

from radar_hooks.core.errors import Refused
from radar_hooks.core.fastjson import Json
from radar_hooks.core.store import local
from radar_hooks.hosts.claude import checks
from radar_hooks.hosts.client_setup import ClientSetup, Launch, Reply, named_events, only_harmless
from radar_hooks.hosts.settings.settings_file import SettingsFile
from radar_hooks.hosts.spec import HostSpec

_HARMLESS_VARIABLES = ("CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_GIT_BASH_PATH", "CLAUDE_CODE_TMPDIR")
_PROVIDER_VARIABLES = ("ANTHROPIC_", "CLAUDE_CODE_USE_")
# Other keys stay in the copy, since one of a wrong type makes the client drop all hooks.
_SIGN_IN_KEY = re.compile(
    r"helper|auth(?!or)|credential|login|apikey|provider|gateway|proxy|^aws|^gcp", re.IGNORECASE
)
_FETCHING_KEYS = ("enabledPlugins", "extraKnownMarketplaces")


def _launch(host: HostSpec, url: str, folder: str) -> Launch:
    # The settings' `env` block would beat our environment, so the client gets a cleaned copy of
    # them, in a folder that holds no login either.
    refuse_managed_provider()
    own_folder = os.path.join(folder, "claude")
    settings = without_provider(SettingsFile(host.hooks_file).values)
    local.write_json(os.path.join(own_folder, host.hooks_file_name), settings)
    variables = {
        host.folder_variable: own_folder,
        "ANTHROPIC_BASE_URL": url,
        "ANTHROPIC_API_KEY": "dummy",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL": "1",
        "CLAUDE_CODE_MAX_RETRIES": "0",
    }
    arguments = ["-p", "--no-session-persistence", "--strict-mcp-config"]
    arguments += ["--setting-sources", "user"]
    plugin_folder = host.plugin_root()
    if plugin_folder:
        arguments += ["--plugin-dir", str(plugin_folder)]
    return Launch(arguments, variables)


def without_provider(settings: Json) -> Json:
    """Return a copy without the variables, helpers and sign-in rules that reach a provider."""
    copy = {}
    for key, value in settings.items():
        if key == "env" and isinstance(value, dict):
            copy[key] = only_harmless(value, _HARMLESS_VARIABLES)
        elif key not in _FETCHING_KEYS and not _SIGN_IN_KEY.search(key):
            copy[key] = value
    return copy


def refuse_managed_provider() -> None:
    """Managed settings beat all that we pass, so a provider set there would get the probe."""
    main = checks.managed_file()
    for path in [main, *sorted(main.parent.glob("managed-settings.d/*.json"))]:
        if _sets_provider(local.read_json(str(path))):
            raise Refused(
                f"did not start the client: {path} sets a provider, which would get the request",
                "Leave out --client.",
            )


def _sets_provider(settings: Json) -> bool:
    if "apiKeyHelper" in settings:
        return True
    variables = settings.get("env")
    if not isinstance(variables, dict):
        return False
    return any(name.startswith(_PROVIDER_VARIABLES) for name in variables)


def _stream(reply: Reply, call: str) -> str:
    block: Json
    if isinstance(reply, str):
        block = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": reply}
        stop_reason = "end_turn"
    else:
        block = {"type": "tool_use", "id": call, "name": reply.name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(reply.input)}
        stop_reason = "tool_use"
    usage = {"input_tokens": 10, "output_tokens": 1}
    message = {
        "id": f"msg_{call}",
        "type": "message",
        "role": "assistant",
        "model": "mock",
        "content": [],
        "usage": usage,
    }
    return named_events(
        {
            "message_start": {"message": message},
            "content_block_start": {"index": 0, "content_block": block},
            "content_block_delta": {"index": 0, "delta": delta},
            "content_block_stop": {"index": 0},
            "message_delta": {"delta": {"stop_reason": stop_reason}, "usage": usage},
            "message_stop": {},
        }
    )


SETUP = ClientSetup(
    launch=_launch,
    model_path="/messages",
    stream=_stream,
    token_count=("count_tokens", {"input_tokens": 10}),
    harmless_variables=_HARMLESS_VARIABLES,
)
