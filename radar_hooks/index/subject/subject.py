"""What a prompt is about: its own words, a row that it chooses, or a file that it names."""

from __future__ import annotations

from radar_hooks.index.language import chores, prompt
from radar_hooks.index.rank.conversation import Conversation
from radar_hooks.index.rank.query import Query
from radar_hooks.index.store import Index
from radar_hooks.index.subject import choices, files, links


class Subject:
    def __init__(self, index: Index, asked: str, conversation: Conversation) -> None:
        once = conversation.once
        (self.typed, _), *pasted = once(prompt.passages, asked)
        self.chore = once(chores.kind, asked)
        own = self.typed
        context = conversation.context()
        command, arguments = chores.split_command(own)
        rows = choices.rows(own, conversation.previous_answer)
        paths: list[str] = []
        if command:
            paths, arguments = files.split(arguments)
        if paths:
            texts = files.texts(conversation.folder, paths) if conversation.folder else []
            own = "\n".join([*map(files.name, paths), *map(files.title, texts), arguments])
            context = "\n".join(texts)
            self.chore = ""
        elif rows:
            own = "\n".join([*rows, own])
            self.chore = ""
        passages = [(own, prompt.OWN), *pasted]
        if self.chore:
            context = ""
        if self.chore not in ("", chores.LINK):
            passages = []
        passages = [(links.without_uncited(index, text), weight) for text, weight in passages]
        context = links.without_uncited(index, context)
        self.query = Query(index, passages, chat=True, context=context, once=once)
