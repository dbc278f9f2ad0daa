from dataclasses import dataclass

from radar_hooks.core.errors import RadarError

REINSTALL = "Run `radar-hooks install`."


@dataclass
class Check:
    """A check that passes but has a fix is advice."""

    name: str
    ok: bool
    detail: str
    fix: str = ""
    vault: str = ""  # the name of the added vault that it is about

    @property
    def title(self) -> str:
        return f"{self.name} ({self.vault})" if self.vault else self.name

    @classmethod
    def failed(cls, name: str, error: RadarError) -> "Check":
        return cls(name, False, error.message, error.fix or "Run `radar-hooks log` for more.")
