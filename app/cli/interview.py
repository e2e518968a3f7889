"""`interview`: the questions in the terminal, or their answers from a file."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from datetime import UTC, datetime

from app.api.client import answering_engine
from app.base.documents import MAX_BYTES, read_document
from app.base.errors import BadInput, KithError
from app.base.validation import BadField
from app.cli import model, packs, voice
from app.cli.prompts import confirmed, tell, typed
from app.cli.session import Json, Session, file_or_input
from app.identity.answers import answers_from
from app.identity.interview import PHASES, Choice, Interview, Question, trial_reminder
from app.identity.manner import sample_line
from app.identity.schema import identity_from

BAR_STEP = 5
MODEL_FOR_CHARACTER = "A language model reads the next answer better than Kith's word list does. Connect one now?"
MODEL_AT_THE_END = "Connect a language model, so that you can talk with {name}? Reminders need none."


def interview(session: Session, given: Namespace) -> None:
    answers = _from_file(session, given) if given.answers else _asked(session, given)
    saved = session.call("interview", answers=answers, da=given.da, update=given.update)
    identity = identity_from(json.loads(saved))
    session.show(saved, lambda _: f"{identity.core.name} is ready: “{sample_line(identity)}”")
    if not given.answers:
        _offer_start_at_login(session)
        if confirmed("Send a test reminder?", usually=True):
            _send_test(session, trial_reminder(identity, datetime.now(UTC)))
        model.offer(session, MODEL_AT_THE_END.format(name=identity.core.name))
        packs.offer(session, asks=given.depth != "quick")


def _from_file(session: Session, given: Namespace) -> Json:
    text, name = file_or_input(given.answers, limit=MAX_BYTES)
    document = read_document(text, name=name)
    try:
        answers = answers_from(document.data)
    except BadField as error:
        raise document.located(error) from None
    if not (answers.description and model.is_set_up(session)):
        return dict(document.data)
    talk, _ = _begun(session, given)
    talk.given = dict(document.data)
    _have_read(session, talk)
    return talk.given


def _begun(session: Session, given: Namespace) -> tuple[Interview, str]:
    """With the name of the assistant that it would replace."""
    outset = json.loads(session.call("interview.outset", da=given.da, update=given.update))
    return Interview(identity_from(outset["identity"]), outset["preset"]), outset["replaces"]


def _have_read(session: Session, talk: Interview) -> None:
    sentence = talk.unread
    if scores := sentence and json.loads(
        session.call("interview.character", description=sentence, starting=talk.starting_scores())
    ):
        talk.take_reading(sentence, scores)


def _asked(session: Session, given: Namespace) -> Json:
    talk, replaces = _begun(session, given)
    tell("Enter keeps what is offered in [brackets], and - empties it. Ctrl+C stops, and changes nothing.")
    if replaces:
        tell(f"This starts {replaces} afresh. To build on what there is, use --update.")
    place, phase = 0, ""
    try:
        # An answer can add a question.
        while place < len(questions := talk.questions(given.depth)):
            question, place = questions[place], place + 1
            if phase != (phase := PHASES[question.depth]):
                tell("", f"== {phase} ==")
            # Piped answers come in a fixed order, which another question would upset.
            if question.kind == "character" and sys.stdin.isatty():
                model.offer(session, MODEL_FOR_CHARACTER)
            tell("", f"{place}/{len(questions)}  {question.text} {question.note}".strip())
            _ask(session, talk, question)
    except EOFError:
        raise BadInput(
            "The input ended before the last question, so nothing was changed.", "A script can use --answers."
        ) from None
    return talk.given


def _ask(session: Session, talk: Interview, question: Question) -> None:
    key, so_far = question.key, talk.text_of(question.key)
    if question.kind == "voice":
        _ask_voice(session, talk)
    elif question.kind == "choice":
        _list(choices := talk.choices(key))
        _until_usable(lambda: talk.answer(key, _picked(typed(default=so_far), choices)))
    else:
        tell(f"  For example: {question.hint}" + (" (put ; between several)" if question.kind == "lines" else ""))
        offered = so_far.replace("\n", "; ")
        _until_usable(lambda: talk.answer(key, so_far if (text := typed(default=offered)) == offered else text))
    if question.kind == "character":
        if talk.unread and model.is_set_up(session):
            tell("The model is reading that…")
            _have_read(session, talk)
            if talk.unread:
                tell("It gave no usable answer, so Kith's word list stands in.")
        _until_usable(lambda: _adjust_traits(talk))


def _until_usable(step: Callable[[], None]) -> None:
    while True:
        try:
            step()
        except KithError as error:
            tell(str(error))
        else:
            return


def _list(choices: Sequence[Choice]) -> None:
    for number, choice in enumerate(choices, 1):
        tell(f"  {number}. {choice.label}" + f": {choice.detail}" * bool(choice.detail))
        if choice.sample:
            tell(f"     “{choice.sample}”")


def _picked(text: str, choices: Sequence[Choice]) -> str:
    for number, choice in enumerate(choices, 1):
        if text.casefold() in (str(number), choice.value.casefold(), choice.label.casefold()):
            return choice.value
    raise BadInput(f"Type a number from 1 to {len(choices)}.")


def _adjust_traits(talk: Interview) -> None:
    while True:
        tell(
            talk.understanding(),
            *(f"  {name:<15}{score:>3} {'#' * (score // BAR_STEP)}" for name, score in talk.result.personality.traits),
        )
        tell(f"“{sample_line(talk.result)}”", "To adjust a trait, type its name and a number, such as: warmth 80")
        if not (text := typed()):
            return
        trait, _, score = text.lower().replace("=", " ").replace(":", " ").partition(" ")
        talk.adjust(trait, score.strip())


def _ask_voice(session: Session, talk: Interview) -> None:
    so_far, voices = talk.text_of("voice"), voice.offered(session, voice.WITHOUT_A_KEY)
    choices = [Choice(each["voice"], each["name"], voice.described(each)) for each in voices]
    _list(choices)
    tell("Type a number to choose, or “play” and a number to hear it first.")

    def choose() -> None:
        while (text := typed(default=so_far)).lower().startswith("play"):
            voice.sample(session, ready(_picked(text[4:].strip(), choices)), sample_line(talk.result))
        talk.answer("voice", text if text == so_far or ":" in text else _picked(text, choices))
        ready(talk.text_of("voice"))

    def ready(name: str) -> str:
        """Piper with no id means its first voice."""
        found = next((each for each in voices if name in (each["voice"], each["provider"])), None)
        if found and not found["ready"]:
            if confirmed(f"Download {found['name']} from Hugging Face ({found['megabytes']} MB)?"):
                voice.fetch(session, found["id"])
                found["ready"] = True
            else:
                tell(f"The system's voice speaks until you run: kith voice download {found['voice']}")
        return name

    _until_usable(choose)


def _offer_start_at_login(session: Session) -> None:
    desktop = session.desktop
    if not (desktop.lacking() or desktop.starts_at_login()) and confirmed("Start Kith at login, so that it can ring?"):
        desktop.start_at_login()


def _send_test(session: Session, task: Json) -> None:
    if answering_engine(session.home):
        session.call("tasks.add", forms=[task])
        tell("It rings in a few seconds.")
        return
    [added] = json.loads(session.call("tasks.add", forms=[task | {"status": "completed"}]))
    session.call("tasks.run", task_id=added["id"])
    tell("Sent. Your own reminders ring only while Kith runs: start it with `kith`.")
