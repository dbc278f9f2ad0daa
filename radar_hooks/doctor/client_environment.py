"""What a host may see while doctor drives it. Nothing here may lead it to a real, billed provider."""

import os
import re
from typing import Any

from radar_hooks.base import local
from radar_hooks.base.errors import Refused
from radar_hooks.base.records import Config
from radar_hooks.hosts.claude import checks
from radar_hooks.hosts.spec import Host

Json = dict[str, Any]

# Hosts keep adding variables that choose a provider, so only those named here are passed on.
_POSIX = "PATH HOME USER LOGNAME SHELL LANG LC_ALL LC_CTYPE TZ TMPDIR XDG_RUNTIME_DIR XDG_DATA_HOME"
_WINDOWS = (
    "SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT TEMP TMP USERNAME USERPROFILE HOMEDRIVE "
    "HOMEPATH APPDATA LOCALAPPDATA PROGRAMDATA PROGRAMFILES PROGRAMFILES(X86) PSMODULEPATH"
)
_HOSTS = "CLAUDE_CODE_SIMPLE CLAUDE_CODE_GIT_BASH_PATH CLAUDE_CODE_TMPDIR GEMINI_FORCE_FILE_STORAGE"
_ALLOWED = {*_POSIX.split(), *_WINDOWS.split(), *_HOSTS.split(), *local.FOLDER_VARIABLES}

# Other keys stay in the copy, since one of a wrong type makes the client drop all hooks.
_SIGN_IN_KEY = re.compile(
    r"helper|auth(?!or)|credential|login|apikey|provider|gateway|proxy|^aws|^gcp", re.IGNORECASE
)
_FETCHING_KEYS = ("enabledPlugins", "extraKnownMarketplaces")
_PROVIDER_VARIABLES = ("ANTHROPIC_", "CLAUDE_CODE_USE_")


def inherited(host: Host) -> dict[str, str]:
    variables = _allowed(dict(os.environ))
    variables.update(host.moved_folder())
    return variables


def claude_settings(settings: Config) -> Json:
    """A copy without the variables, helpers and sign-in rules by which a provider is reached."""
    copy = {}
    for key, value in settings.items():
        if key == "env" and isinstance(value, dict):
            copy[key] = _allowed(value)
        elif key not in _FETCHING_KEYS and not _SIGN_IN_KEY.search(key):
            copy[key] = value
    return copy


def refuse_managed_provider() -> None:
    """Managed settings beat all that we pass, so a provider set there would get the probe."""
    main = checks.managed_file()
    for path in [main, *sorted(main.parent.glob("managed-settings.d/*.json"))]:
        settings = local.read_json(str(path))
        variables = settings.get("env")
        names = list(variables) if isinstance(variables, dict) else []
        if "apiKeyHelper" in settings or any(
            name.startswith(_PROVIDER_VARIABLES) for name in names
        ):
            raise Refused(
                f"did not start the client: {path} sets a provider, which would get the request",
                "Leave out --client.",
            )


def _allowed(variables: Json) -> dict[str, str]:
    return {name: value for name, value in variables.items() if name.upper() in _ALLOWED}
