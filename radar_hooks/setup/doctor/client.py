"""Drive the real host against a mock model, and look for the note in what it sends."""

import os
import shutil
import uuid

from radar_hooks.core.check import Check
from radar_hooks.core.errors import RadarError
from radar_hooks.hooks.run import PROBE_VARIABLE
from radar_hooks.hosts.client_setup import only_harmless
from radar_hooks.hosts.spec import HostSpec
from radar_hooks.index.records import Sample
from radar_hooks.setup.doctor import probe
from radar_hooks.setup.doctor.mock_model import MockModel

_PATIENCE_SECONDS = 60


def check_client(host: HostSpec, sample: Sample) -> Check:
    name = f"{host.name} client"
    if host.client is None:
        return Check(name, False, f"there is no mock model for {host.title}", "Leave out --client.")
    program = shutil.which(host.program)
    if not program:
        fix = f"Install {host.title}, or leave out --client."
        return Check(name, False, f"`{host.program}` is not on the PATH", fix)
    token = str(uuid.uuid4())
    with MockModel(host.client) as model, probe.scratch_folder() as cwd:
        try:
            launch = host.client.launch(host, model.url, cwd)
            env = {
                **only_harmless(os.environ, host.client.harmless_variables),
                **host.moved_folder(),
                **_through_mock(model.url),
                **launch.variables,
                PROBE_VARIABLE: token,
            }
            # A note's words go by stdin: on Windows the program may be a .cmd file, whose
            # arguments cmd.exe reads as commands.
            prompt = sample["prompt"].encode()
            argv = [program, *launch.arguments]
            done = probe.run_bounded(argv, prompt, env, cwd, _PATIENCE_SECONDS)
        except RadarError as error:
            return Check.failed(name, error)
    hooks_did = "did not run"
    if probe.take_report(token).outcome:
        hooks_did = "ran"
    if model.received(f"- {sample['path']}:"):
        return Check(name, True, f"{host.title} sent {sample['path']} to the model")
    if not model.requests:
        said = done.complaint or done.printed.strip()[-probe.QUOTED_CHARACTERS :]
        fix = f"Check that `{host.program}` starts."
        return Check(name, False, f"{host.title} sent no request: {said}", fix)
    detail = f"the model request lacks {sample['path']}; the hooks {hooks_did}. {done.complaint}"
    fix = f"See the other checks, and the warnings that `{host.program}` prints."
    return Check(name, False, detail.strip(), fix)


def _through_mock(url: str) -> dict[str, str]:
    """As the proxy for every other address, the mock also gets what no setting turns off."""
    variables = {"HTTP_PROXY": url, "HTTPS_PROXY": url, "NO_PROXY": "127.0.0.1"}
    return variables | {name.lower(): value for name, value in variables.items()}
