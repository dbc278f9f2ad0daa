"""Make one of the vault's Kanban files the board that every machine uses."""

from radar_hooks.core.errors import Refused
from radar_hooks.core.texts import at_desk
from radar_hooks.vault import marker
from radar_hooks.vault.files import listing
from radar_hooks.vault.names import names
from radar_hooks.vault.writing import splice
from radar_hooks.vault.writing.operation import State, operation
from radar_hooks.vault.writing.writer import Writer, Written


@operation("board_choose", for_people=True, action="choose the board", sets=State("board", []))
def choose(writer: Writer, path: str) -> Written:
    import tomlkit  # slow, and seldom needed

    board = names.confined(writer.vault, path)
    if not listing.is_note(board):
        raise Refused(at_desk.NO_NOTE.instead_of(f"{path} is no note", name=path))

    def with_board(text: str, newline: str) -> str:
        settings = tomlkit.parse(text)
        for name in settings:
            if name.lower() == "board":
                settings[name] = board
                return tomlkit.dumps(settings)
        return f"board = {tomlkit.string(board).as_string()}{newline}{text}"

    def change(old: bytes | None) -> bytes:
        if not old or writer.vault.damage:
            message = f"{marker.MARKER} is damaged"
            raise Refused(at_desk.DAMAGED.instead_of(message, path=marker.MARKER), "Mend it.")
        return splice.apply(marker.MARKER, old, with_board)

    return writer.rewrite(marker.MARKER, change, keep=False)
