"""Print every command's arguments and options. It runs in that build's own interpreter."""

import json

import click

from radar_hooks.faces.cli import cli

HIDDEN = ["background"]  # processes that outlive an upgrade start it


def describe(command):
    offers, requires = [], []
    position = 0
    for parameter in command.params:
        if isinstance(parameter, click.Argument):
            position += 1  # a caller knows an argument by its place alone
            names = [f"argument {position}"]
        else:
            names = parameter.opts + parameter.secondary_opts
        for name in names:
            if getattr(parameter, "is_flag", False):
                offers.append(f"{name} as a flag")
            else:
                offers.append(f"{name} with a value")
            if parameter.multiple or parameter.nargs == -1:
                offers.append(f"{name} repeated")
            for choice in getattr(parameter.type, "choices", ()):
                offers.append(f"{name} = {choice}")
        if parameter.required:
            requires.append(names[0])
    if isinstance(command, click.Group) and not command.invoke_without_command:
        requires.append("a subcommand")
    return {"offers": sorted(offers), "requires": sorted(requires)}


def walk(command, name, hidden=()):
    found = {name: describe(command)}
    if isinstance(command, click.Group):
        context = click.Context(command)
        for word in [*command.list_commands(context), *hidden]:
            inner = command.get_command(context, word)
            if inner:
                found |= walk(inner, f"{name} {word}")
    return found


if __name__ == "__main__":
    print(json.dumps(walk(cli.cli, "radar-hooks", HIDDEN)))
