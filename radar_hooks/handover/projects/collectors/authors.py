"""How far each part of a note can be trusted, by who answers for it."""

from radar_hooks.handover.projects.statements import Trust, trust_in
from radar_hooks.knowledge.catalog import authors
from radar_hooks.knowledge.catalog.setters import UNKNOWN
from radar_hooks.vault.markdown import dates


class Authors(authors.Authors):
    def trust_in_key(self, key: str) -> Trust:
        return trust_in(self.of_key(key), self.settings)

    def trust_in_line(self, number: int) -> Trust:
        return trust_in(self.of_line(number), self.settings)

    def trust_in_whole(self) -> Trust:
        names = [self.of_body(), self.of_key("type")]
        names += [self.of_line(entry.lines[0]) for entry in self.entries]
        names += [self.of_key(key) for key in ("typ", "status") if key in self.setters]
        parts = [trust_in(name, self.settings) for name in names]
        return min(parts, key=lambda trust: trust.confidence)

    def time_of_setting(self, key: str) -> float | None:
        setter = self.setters.get(key)
        if not setter or setter.by == UNKNOWN:
            return None
        return dates.moment(setter.at)
