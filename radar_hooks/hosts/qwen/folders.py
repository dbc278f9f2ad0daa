"""Where Qwen Code keeps what is not a setting."""

import os
from pathlib import Path


def runtime(settings_folder: Path) -> Path:
    return moved("QWEN_RUNTIME_DIR", settings_folder)


def memory(settings_folder: Path) -> Path:
    return moved("QWEN_CODE_MEMORY_BASE_DIR", runtime(settings_folder))


def moved(variable: str, usual: Path) -> Path:
    given = os.environ.get(variable)
    if not given:
        return usual
    return Path(given).expanduser().absolute()
