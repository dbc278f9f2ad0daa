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
