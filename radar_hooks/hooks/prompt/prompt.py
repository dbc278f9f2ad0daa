"""Before a prompt: the notes that bear on it, after anything that it asks of us."""

from __future__ import annotations

from radar_hooks.core import small_talk, text
from radar_hooks.hooks import across, card_news, seen, together
from radar_hooks.hooks.prompt import fresh, lessons, typed
from radar_hooks.index import recall
from radar_hooks.index.language import prompt
from radar_hooks.index.language.once import Once
from radar_hooks.index.rank import ties
from radar_hooks.index.rank.conversation import Conversation, Mention
from radar_hooks.vault import marker, muted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.hooks.records import Job
    from radar_hooks.hosts.records import HookEvent
    from radar_hooks.hosts.results import HookResult
    from radar_hooks.index.records import Hit
    from radar_hooks.vault.context import Context

_MAX_MESSAGE_BYTES = 600
_FIRST_SHARE = 0.7  # of the time, for what comes before recall when there are several vaults


def handle(context: Context, event: HookEvent, job: Job) -> HookResult:
    asked = event["prompt"]
    if not asked.strip() or prompt.is_machine_made(asked):
        return {"outcome": "skipped"}
    vaults = across.Vaults(context, job)
    vaults.refresh_afterwards()
    job = {**job, "deadline": vaults.deadline}
    histories = seen.histories(vaults.all, job["host"], event)
    history = histories[context]
    blocks = _answers(vaults, event)  # its imports must precede any thread
    if history.stored["lacks_rules"]:  # not every host asks for a briefing after compacting
        from radar_hooks.hooks.briefing import rules

        in_force = vaults.each(lambda one: rules.in_force(one.vault), share=_FIRST_SHARE)
        blocks += rules.again(in_force)
        history.stored["lacks_rules"] = not in_force
    may_ask = context.config["reminders"] and not history.stored["asked_for_checkpoint"]
    if may_ask and small_talk.is_farewell(asked):
        from radar_hooks.hooks.prompt import farewell

        blocks += vaults.of_first(
            lambda _: farewell.lines(context, history, asked, job["deadline"]), [], _FIRST_SHARE
        )
    lesson = lessons.Lesson(typed.text(asked))
    wants_note = lesson.is_requested or (lesson.is_taught and context.config["reminders"])
    if wants_note:
        from radar_hooks.hooks.prompt import remember  # before recall starts its threads
    once = Once()
    count = len(vaults.all)
    recalled = vaults.each(lambda one: _recall(one, event, job, histories[one], once, count))
    job["slow_to_free"].append(recalled)  # closing an index takes time
    if wants_note and recalled:
        blocks.append(remember.line(lesson, recalled))
    lines, shown = together.render(recalled)
    own = {}
    for one, found in recalled.items():
        hits = [hit for source, hit in shown if source is one]
        own[one.root] = _result(found, hits, lines, histories[one])
    result = _overall(list(own.values()))
    if shown:
        blocks.append(lines)
        result["hits"] = len(shown)
    if shown and context.config["show_paths"]:
        paths = ", ".join([one.full_name(hit["path"]) for one, hit in shown])
        result["message"] = "radar: " + text.one_line(paths, _MAX_MESSAGE_BYTES)
    # This comes last, since it may wait.
    blocks += vaults.of_first(lambda _: card_news.lines(context, event, job, history), [])
    if event["conversation"]:
        result["seen"] = history.update()
        for one in recalled.keys() - {context}:
            own[one.root]["seen"] = histories[one].update()
    if blocks:
        result["context"] = "\n".join(blocks)
    return vaults.report(result, own)


def _answers(vaults: across.Vaults, event: HookEvent) -> list[str]:
    """Answer what the prompt asks of us. Only such a prompt pays for the imports."""
    language = small_talk.resume_language(event["prompt"])
    if not language:
        return []
    from radar_hooks.hooks.prompt import resume

    def answer(context: Context) -> str:
        return resume.answer(context, context.folder, event["conversation"])

    root = vaults.first.root
    found = vaults.of_first(answer, "", _FIRST_SHARE)
    return [found or resume.not_read(root, language, vaults.why(root))]


def _recall(
    context: Context, event: HookEvent, job: Job, history: seen.History, once: Once, vaults: int
) -> recall.Recall:
    vault = context.vault
    asked = event["prompt"]
    meaning = None
    if context.config["model"]:
        from radar_hooks.index.meaning.meaning import Meaning

        meaning = Meaning(context.config["model"], vault.root, asked, deadline=job["deadline"])
    project = once(ties.project_name, context.folder)
    conversation = _conversation(vault, history, asked, job["deadline"])
    conversation.once = once
    if job["probe"]:
        conversation.muted = set()  # doctor asks for any note, and all of them may be muted
    else:
        conversation.locate(job["host"], context.folder)
    index = fresh.index(vault, job["deadline"])
    return recall.Recall(
        vault, index, asked, context.config["recall"], project, meaning, conversation, vaults
    )


def _result(
    recalled: recall.Recall, shown: list[Hit], lines: str, history: seen.History
) -> HookResult:
    meaning = recalled.meaning
    result: HookResult = {"outcome": "nothing-relevant", "conversation": history.key}
    if meaning is None:
        result["mode"] = "plain"
    elif recalled.query.all_words:  # for "yes, go on" nobody asks the helper, so nothing is known
        report = meaning.report()
        result["mode"] = report["mode"]
        result["fallback"] = report.get("fallback", "")
        result["meaning"] = meaning.health()

    history.add(recalled.mentions(shown))
    if not shown:
        if recalled.met_changed_note:
            result["outcome"] = "note-changed"
        elif recalled.is_repetition:
            result["outcome"] = "already-shown"
        return result
    result["outcome"] = "hits"
    result["context"] = lines
    result["shown"] = [hit["path"] for hit in shown]
    return result


def _overall(results: list[HookResult]) -> HookResult:
    """The vault that has come furthest stands for all in the log."""
    for outcome in ("hits", "note-changed", "already-shown", "nothing-relevant"):
        for result in results:
            if result["outcome"] == outcome:
                return result.copy()
    return {"outcome": "timeout"}


def _conversation(
    vault: marker.Vault, history: seen.History, asked: str, deadline: float
) -> Conversation:
    give_up = seen.time_to_give_up(deadline)
    tail = history.catch_up(give_up, asked)
    return Conversation(
        previous_prompt=tail.prompt,
        previous_answer=tail.answer,
        shown=[Mention(*line) for line in history.stored["shown"]],
        opened=history.still_opened(give_up),
        muted=muted.paths(vault),
    )
