"""A week on two machines, in which nobody registers anything or says "remember"."""

import json

from support.git import commit, git


class Conversation:
    def __init__(self, machine, day):
        self.machine = machine
        self.transcript = machine.home / f"{day}.jsonl"
        self.transcript.touch()
        self.fields = {"session_id": day, "transcript_path": str(self.transcript)}
        machine.briefing(**self.fields)

    def turn(self, prompt, answer):
        shown = self.machine.ask(prompt, **self.fields)
        with self.transcript.open("a") as file:
            for role, said in (("user", prompt), ("assistant", answer)):
                file.write(json.dumps({"message": {"role": role, "content": said}}) + "\n")
        return shown

    def before(self, command):
        call = {"tool_name": "Bash", "tool_input": {"command": command}}
        return self.machine.hook("PreToolUse", **call, **self.fields).stdout.decode()

    def end(self):
        self.machine.hook("SessionEnd", **self.fields)
        self.machine.settle()


def test_mondays_correction_and_thursdays_step_reach_the_other_machine(machine, second_machine):
    laptop, server = machine, second_machine
    for one in (laptop, server):
        commit(one.project, {"cart.js": "one\n"})
        git(one.project, "remote", "add", "origin", "https://example.org/team/shop.git")

    monday = Conversation(laptop, "monday")
    assert not monday.before("npm install")
    asked = monday.turn("Nein, nimm hier nie npm install, wir benutzen pnpm.", "Verstanden.")
    assert "`add`" in asked and "`when`" in asked
    reason = "Nie npm install, es bricht das Lockfile."
    laptop.add("pnpm statt npm", reason, "--when", "npm install")
    monday.turn("Bau den Warenkorb um.", "Er ist umgebaut. Als Nächstes: die Rabatte testen.")
    monday.end()

    thursday = Conversation(laptop, "thursday")
    assert "Next step [inferred]: die Rabatte testen." in thursday.turn("Wo war ich?", "Dort.")
    assert "Rabatte" not in server.ask("Wo war ich?")
    thursday.turn("Teste die Rabatte.", "Sie stimmen. Als Nächstes: den Versand bauen.")
    assert "`checkpoint`" in thursday.turn("Feierabend, bis morgen", "Bis morgen.")
    laptop.run("checkpoint", "Die Rabatte stimmen", "--next", "den Versand bauen")
    thursday.end()

    friday = Conversation(server, "friday")
    standing = friday.turn("Wo war ich?", "Beim Versand.")
    assert "Next step [inferred]: den Versand bauen" in standing
    assert "Rabatte testen" not in standing
    assert not friday.before("pnpm install")
    held = json.loads(friday.before("npm install"))["hookSpecificOutput"]
    assert held["permissionDecision"] == "deny"
    assert "Lockfile" in held["permissionDecisionReason"]
