"""A sentence encoder on ONNX Runtime."""

import json
import os
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

Vector = NDArray[np.float32]
MAX_TOKENS = 128
_UNRELATED = (
    "The invoice is due in May.",
    "Ein Hund schläft im Garten.",
    "Restart the server.",
    "She plays the violin.",
)

# How the states of a text's tokens become one vector. A scale does not matter, since we normalise.
_POOLINGS: dict[str, Callable[[Vector], Vector]] = {
    "mean": lambda states: states.mean(axis=0),
    "mean_sqrt_len_tokens": lambda states: states.mean(axis=0),
    "cls": lambda states: states[0],
    "max": lambda states: states.max(axis=0),
    "lasttoken": lambda states: states[-1],
}
# Older releases of sentence-transformers write one switch per mode.
_SWITCHES = {
    "cls_token": "cls",
    "mean_tokens": "mean",
    "max_tokens": "max",
    "weightedmean_tokens": "weightedmean",
}


def pooling_mode(folder: Path) -> str:
    path = folder / "pooling.json"
    if not path.exists():
        return "mean"
    settings = json.loads(path.read_bytes())
    modes = settings.get("pooling_mode") or []
    if isinstance(modes, str):
        modes = [modes]
    if not modes:
        for name, is_on in settings.items():
            if is_on and name.startswith("pooling_mode_"):
                switch = name.removeprefix("pooling_mode_")
                modes.append(_SWITCHES.get(switch, switch))
    mode = " and ".join(modes) or "mean"
    if mode not in _POOLINGS:
        raise ValueError(f"its pooling mode is {mode}, which we do not support")
    return mode


class Model:
    def __init__(self, folder: Path) -> None:
        # Official builds report to their maker, from the import on.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        onnxruntime.disable_telemetry_events()  # older Windows builds ignore the variable
        options = onnxruntime.SessionOptions()
        # Each caller's own thread does the work, at that thread's priority.
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            str(folder / "model.onnx"), options, ["CPUExecutionProvider"]
        )
        self._inputs = [given.name for given in self._session.get_inputs()]
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.padding = None
        tokenizer.truncation = None
        self._tokenizer = tokenizer.compile()
        self._pool = _POOLINGS[pooling_mode(folder)]
        # Models differ in how alike they call unrelated texts, so we measure from there.
        unrelated = np.array([self.embed(text) for text in _UNRELATED])
        self.size = int(unrelated.shape[1])
        each_pair_once = np.triu_indices(len(_UNRELATED), 1)
        self.floor = float((unrelated @ unrelated.T)[each_pair_once].mean())

    def embed(self, text: str) -> Vector:
        """Return a vector of length 1 for the start of the text."""
        ids = self._tokenizer.encode(text).ids
        if len(ids) > MAX_TOKENS:
            ids = ids[: MAX_TOKENS - 1] + ids[-1:]  # the last token marks the end
        tokens = np.array([ids], np.int64)
        given = {
            "input_ids": tokens,
            "attention_mask": np.ones_like(tokens),
            "token_type_ids": np.zeros_like(tokens),
        }
        outputs = self._session.run(None, {name: given[name] for name in self._inputs})
        vector = outputs[0][0]
        if vector.ndim > 1:  # the model gives a state for each token
            vector = self._pool(vector)
        return np.asarray(vector / np.linalg.norm(vector), np.float32)
