"""Get a model by its name on Hugging Face or from a folder, and make it ready to run."""

import importlib.util
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from radar_hooks.base import local
from radar_hooks.base.errors import Refused

DEFAULT = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_ONNX_FILES = ("model.onnx", "model_quantized.onnx", "onnx/model_quantized.onnx", "onnx/model.onnx")
_NEEDED = ("numpy", "onnxruntime", "tokenizers", "huggingface_hub", "onnx", "safetensors")
_FIX = "Check the name and the network, or give a folder with tokenizer.json and an ONNX or safetensors file."
Finder = Callable[[str], Path | None]


def check_extra() -> None:
    if missing := [name for name in _NEEDED if not importlib.util.find_spec(name)]:
        fix = 'Run `./install.sh --semantic`, or `pip install ".[semantic]"` in the checkout.'
        fix += " Where onnxruntime has no wheel for this Python, use an older one."
        fix += " `radar-hooks install --no-semantic` does without."
        raise Refused(
            f"recall by meaning needs the extra `semantic`: {missing[0]} is not installed", fix
        )


def is_ready(key: str) -> bool:
    """Whether the model is there and runs."""
    try:
        _try(Path(local.state_path("models", key)))
    except Exception:
        return False
    return True


def _try(folder: Path) -> None:
    from radar_hooks.search.semantic.model import Model

    Model(folder)


def _finder(source: str) -> Finder:
    if os.path.isdir(source):
        return lambda name: Path(source, name) if Path(source, name).is_file() else None
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import hf_hub_download

    def download(name: str) -> Path | None:
        try:
            return Path(hf_hub_download(source, name))
        except Exception as error:
            responses = [
                getattr(one, "response", None) for one in (error, error.__cause__)
            ]  # a 403 comes wrapped
            if any(
                getattr(response, "status_code", 0) in (401, 403, 404) for response in responses
            ):
                return None
            raise Refused(f"cannot download {name} of the model {source}: {error}", _FIX) from error

    return download


def export(source: str, target: Path) -> None:
    """Fill the folder with model.onnx and tokenizer.json."""
    find = _finder(source)
    if not (tokenizer := find("tokenizer.json")):
        raise Refused(f"cannot find the model {source}, or it has no tokenizer.json", _FIX)
    target.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(tokenizer, target / "tokenizer.json")
    if pooling := find("1_Pooling/config.json") or (
        find("pooling.json") if os.path.isdir(source) else None
    ):
        shutil.copyfile(pooling, target / "pooling.json")
    # The default is always converted, so that everyone runs the graph on which the weights were fitted.
    if ready := next(filter(None, map(find, _ONNX_FILES if source != DEFAULT else ())), None):
        for part in [
            *ready.parent.glob(f"{ready.name}[._]data"),
            ready,
        ]:  # large graphs keep their weights beside them
            shutil.copyfile(part, target / ("model.onnx" if part == ready else part.name))
    elif (config := find("config.json")) and (weights := find("model.safetensors")):
        from radar_hooks.install import model_convert

        model_convert.to_onnx(config, weights, target / "model.onnx")
    else:
        raise Refused(
            f"the model {source} has neither an ONNX nor a safetensors file",
            "Choose another model.",
        )


def prepare(source: str) -> str:
    """Returns the model's key, which changes when a folder's files do."""
    files = (
        sorted(path for path in Path(source).glob("**/*") if path.is_file())
        if os.path.isdir(source)
        else []
    )
    key = local.key(
        repr([source, *((path.stat().st_size, path.stat().st_mtime_ns) for path in files)])
    )
    folder = Path(local.state_path("models", key))
    try:
        if not is_ready(key):
            export(source, folder)
            _try(folder)
    except Exception as error:
        shutil.rmtree(folder, ignore_errors=True)
        if isinstance(error, Refused):
            raise
        raise Refused(
            f"cannot run the model {source}: {error}", "Try again, or choose another model."
        ) from error
    return key
