"""Get a model by its name on Hugging Face or from a folder, and make it ready to run."""

import importlib.util
import os
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from radar_hooks.core.errors import Refused
from radar_hooks.core.store import kinds, local

DEFAULT = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_ONNX_FILES = ("model.onnx", "model_quantized.onnx", "onnx/model_quantized.onnx", "onnx/model.onnx")
_NEEDED = ("numpy", "onnxruntime", "tokenizers", "huggingface_hub", "onnx", "safetensors")
_FIX = (
    "Check the name and the network, "
    "or give a folder with tokenizer.json and an ONNX or safetensors file."
)
_NO_SUCH_FILE = (401, 403, 404)
Finder = Callable[[str], Path | None]


def check_extra() -> None:
    missing = [name for name in _NEEDED if not importlib.util.find_spec(name)]
    if missing:
        fix = 'Run `./install.sh --semantic`, or `pip install ".[semantic]"` in the checkout.'
        fix += " Where onnxruntime has no wheel for this Python, use an older one."
        fix += " `radar-hooks install --no-semantic` does without."
        raise Refused(
            f"recall by meaning needs the extra `semantic`: {missing[0]} is not installed", fix
        )


def is_ready(key: str) -> bool:
    """Say whether the model is there and runs."""
    try:
        _try(Path(kinds.MODEL.path(key)))
    except Exception:
        return False
    return True


def _try(folder: Path) -> None:
    from radar_hooks.index.meaning.model import Model

    Model(folder)


def _finder(source: str) -> Finder:
    if os.path.isdir(source):
        return partial(_in_folder, source)
    return partial(_download, source)


def _in_folder(source: str, name: str) -> Path | None:
    path = Path(source, name)
    if not path.is_file():
        return None
    return path


def _download(source: str, name: str) -> Path | None:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(source, name))
    except Exception as error:
        for layer in (error, error.__cause__):  # a 403 comes wrapped
            response = getattr(layer, "response", None)
            if getattr(response, "status_code", None) in _NO_SUCH_FILE:
                return None
        raise Refused(f"cannot download {name} of the model {source}: {error}", _FIX) from error


def export(source: str, target: Path) -> None:
    """Fill the folder with model.onnx and tokenizer.json."""
    find = _finder(source)
    tokenizer = find("tokenizer.json")
    if not tokenizer:
        raise Refused(f"cannot find the model {source}, or it has no tokenizer.json", _FIX)
    target.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(tokenizer, target / "tokenizer.json")
    pooling = find("1_Pooling/config.json")
    if not pooling and os.path.isdir(source):
        pooling = find("pooling.json")
    if pooling:
        shutil.copyfile(pooling, target / "pooling.json")
    # The default is always converted, so that all run the graph that the ranking was fitted on.
    if source != DEFAULT:
        for name in _ONNX_FILES:
            graph = find(name)
            if graph:
                _copy_graph(graph, target)
                return
    _convert(source, find, target)


def _copy_graph(graph: Path, target: Path) -> None:
    for weights in graph.parent.glob(f"{graph.name}[._]data"):  # a large graph keeps them apart
        shutil.copyfile(weights, target / weights.name)
    shutil.copyfile(graph, target / "model.onnx")


def _convert(source: str, find: Finder, target: Path) -> None:
    config = find("config.json")
    weights = config and find("model.safetensors")
    if not config or not weights:
        raise Refused(
            f"the model {source} has neither an ONNX nor a safetensors file",
            "Choose another model.",
        )
    from radar_hooks.setup.install import model_convert

    model_convert.to_onnx(config, weights, target / "model.onnx")


def prepare(source: str) -> str:
    """Return the model's key, which changes when a folder's files do."""
    identity: list[object] = [source]
    if os.path.isdir(source):
        for path in sorted(Path(source).glob("**/*")):
            if path.is_file():
                identity.append((path.stat().st_size, path.stat().st_mtime_ns))
    key = local.key(repr(identity))
    folder = Path(kinds.MODEL.path(key))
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
