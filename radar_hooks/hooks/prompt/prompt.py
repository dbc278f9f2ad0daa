"""Before a prompt: the notes that bear on it, after anything that it asks of us."""

from __future__ import annotations

from radar_hooks.core import small_talk, text
from radar_hooks.hooks import background, card_news, seen
from radar_hooks.hooks.prompt import fresh, lessons, typed
from radar_hooks.index import recall
from radar_hooks.index.language import prompt
from radar_hooks.index.rank import ties
from radar_hooks.index.rank.conversation import Conversation, Mention
from radar_hooks.vault import marker, muted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radar_hooks.hooks.records import Job
    from radar_hooks.hosts.records import HookEvent
    from radar_hooks.hosts.results import HookResult
    from radar_hooks.vault.context import Context

_MAX_MESSAGE_BYTES = 600


def handle(context: Context, event: HookEvent, job: Job) -> HookResult:
    asked = event["prompt"]
    if not asked.strip() or prompt.is_machine_made(asked):
        return {"outcome": "skipped"}
    vault = context.vault
    if not job["probe"]:
        background.refresh(vault.root)  # forks, so it comes before Tantivy starts its threads
    blocks = _answers(context, event, job["host"])  # its imports must precede any thread
    history = seen.history(context, job["host"], event)
    if history.stored["lacks_rules"]:  # not every host asks for a briefing after compacting
        from radar_hooks.hooks.briefing import rules

        blocks += rules.again(context)
        history.stored["lacks_rules"] = False
    may_ask = context.config["reminders"] and not history.stored["asked_for_checkpoint"]
    if may_ask and small_talk.is_farewell(asked):
        from radar_hooks.hooks.prompt import farewell

        blocks += farewell.lines(context, history, asked, job["deadline"])
    lesson = lessons.Lesson(typed.text(asked))
    wants_note = lesson.is_requested or (lesson.is_taught and context.config["reminders"])
    if wants_note:
        from radar_hooks.hooks.prompt import remember  # before recall starts its threads
    recalled = _recall(context, event, job, history)
    if wants_note:
        blocks.append(remember.line(vault, lesson, recalled))
    result = _result(context, recalled, history)
    if "context" in result:
        blocks.append(result["context"])
    blocks += card_news.lines(context, event, job, history)  # last, since it may wait
    if event["conversation"]:
        result["seen"] = history.update()
    if blocks:
        result["context"] = "\n".join(blocks)
    return result


def _answers(context: Context, event: HookEvent, host: str) -> list[str]:
    """Answer what the prompt asks of us. Only such a prompt pays for the imports."""
    answers = []
    if small_talk.resume_language(event["prompt"]):
        from radar_hooks.hooks.prompt import resume

        answers.append(resume.answer(context, context.folder, event["conversation"]))
    return answers


def _recall(context: Context, event: HookEvent, job: Job, history: seen.History) -> recall.Recall:
    vault = context.vault
    asked = event["prompt"]
    meaning = None
    if context.config["model"]:
        from radar_hooks.index.meaning.meaning import Meaning

        meaning = Meaning(context.config["model"], vault.root, asked, deadline=job["deadline"])
    project = ties.project_name(context.folder)
    conversation = _conversation(vault, history, asked, job["deadline"])
    if job["probe"]:
        conversation.muted = set()  # doctor asks for any note, and all of them may be muted
    else:
        conversation.locate(job["host"], context.folder)
    index = fresh.index(vault, job["deadline"])
    return recall.Recall(
        vault, index, asked, context.config["recall"], project, meaning, conversation
    )


def _result(context: Context, recalled: recall.Recall, history: seen.History) -> HookResult:
    vault = context.vault
    meaning = recalled.meaning
    result: HookResult = {"outcome": "nothing-relevant", "conversation": history.key}
    if meaning is None:
        result["mode"] = "plain"
    elif recalled.query.all_words:  # for "yes, go on" nobody asks the helper, so nothing is known
        report = meaning.report()
        result["mode"] = report["mode"]
        result["fallback"] = report.get("fallback", "")
        result["meaning"] = meaning.health()

    lines, shown = recall.render(vault, recalled.hits)
    history.add(recalled.mentions(shown))
    if not shown:
        if recalled.met_changed_note:
            result["outcome"] = "note-changed"
        elif recalled.is_repetition:
            result["outcome"] = "already-shown"
        return result
    result["outcome"] = "hits"
    result["context"] = lines
    result["hits"] = len(shown)
    result["shown"] = [hit["path"] for hit in shown]
    if context.config["show_paths"]:
        paths = ", ".join(result["shown"])
        result["message"] = "radar: " + text.one_line(paths, _MAX_MESSAGE_BYTES)
    return result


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
