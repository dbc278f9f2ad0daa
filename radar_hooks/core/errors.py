"""Our failures. Each carries its exit code, a word for the outcome log, and the next step."""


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


class Changed(Refused):
    """What a person decided on is no longer as it was shown to them."""

    outcome = "changed"


class BadConfig(RadarError):
    outcome = "bad-config"


class Unreachable(RadarError):
    outcome = "vault-unreachable"


class BadIndex(RadarError):
    outcome = "bad-index"


class NotWritten(RadarError):
    outcome = "not-written"


class Crashed(RadarError):
    """A child process died without a word, as when it is killed or runs out of memory."""

    outcome = "crashed"


class Bug(RadarError):
    """An exception that nothing expected. `crashes.explain` has logged its traceback."""

    code = 4
    outcome = "bug"


def by_outcome(outcome: str) -> type[RadarError]:
    """Return the class of an error that crossed a process boundary."""
    for kind in [*RadarError.__subclasses__(), *Refused.__subclasses__()]:
        if kind.outcome == outcome:
            return kind
    return RadarError


def cause(error: BaseException) -> str:
    """Return what went wrong in a few words, without an error number or a file name."""
    return getattr(error, "strerror", None) or str(error) or type(error).__name__
