"""Every text that exists in English and German, with one module for each subject."""


class Text:
    def __init__(self, en: str, de: str) -> None:
        self.en = en
        self.de = de

    def say(self, language: str, **values: object) -> str:
        """Return the text in a vault's language, with its {placeholders} filled in."""
        if language == "de":
            return self.de.format(**values)
        return self.en.format(**values)


class Counted(Text):
    """A text with a singular and a plural, between which its {count} decides."""

    def __init__(self, one: Text, many: Text) -> None:
        super().__init__(many.en, many.de)
        self.one = one

    def say(self, language: str, **values: object) -> str:
        count = values["count"]
        if isinstance(count, int):
            values["count"] = number(count, language)
        if count == 1:
            return self.one.say(language, **values)
        return super().say(language, **values)


def number(value: int, language: str) -> str:
    if language == "de":
        return f"{value:,}".replace(",", ".")
    return f"{value:,}"
