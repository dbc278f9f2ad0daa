"""Who reads the errors and warnings of the present call: a person at the desk, or anyone else."""

from contextvars import ContextVar

from radar_hooks.core.texts import Text

# The language of the desk's page, and empty elsewhere. `isolate` hands it on to its workers.
DESK_LANGUAGE = ContextVar("desk_language", default="")


class AtDesk(Text):
    """A message as the desk words it: with the next step, and without options or ids."""

    def instead_of(self, elsewhere: str, /, **values: object) -> str:
        language = DESK_LANGUAGE.get()
        if not language:
            return elsewhere
        return self.say(language, **values)


def in_language(text: Text, /, **values: object) -> str:
    """Say the same to every reader: in the page's language at the desk, and else in English."""
    return text.say(DESK_LANGUAGE.get(), **values)
