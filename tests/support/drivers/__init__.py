"""How the tests drive each real client. The host NAME has a `DRIVER` in NAME.py."""

import importlib

from support.drivers.base import Driver


def load(name: str) -> Driver:
    driver: Driver = importlib.import_module(f"{__name__}.{name}").DRIVER
    return driver
