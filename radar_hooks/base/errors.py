"""Expected failures. Each carries its exit code, a word for the outcome log, and the next step."""


class RadarError(Exception):
    code = 3
    outcome = "error"

    def __init__(self, message: str, fix: str = "") -> None:
        super().__init__(message, fix)
        self.message = message
        self.fix = fix

    def __str__(self) -> str:
        return f"{self.message}\n{self.fix}" if self.fix else self.message


class Refused(RadarError):
    """The request is wrong; trying again will not help."""

    code = 1
    outcome = "refused"


class BadConfig(RadarError):
    outcome = "bad-config"


class Unreachable(RadarError):
    outcome = "vault-unreachable"


class BadIndex(RadarError):
    outcome = "bad-index"


class NotWritten(RadarError):
    outcome = "not-written"


class Crashed(RadarError):
    outcome = "crashed"


def by_outcome(outcome: str) -> type[RadarError]:
    """The class of an error that crossed a process boundary."""
    return next(
        (kind for kind in RadarError.__subclasses__() if kind.outcome == outcome), RadarError
    )


def cause(error: BaseException) -> str:
    return getattr(error, "strerror", None) or str(error) or type(error).__name__
