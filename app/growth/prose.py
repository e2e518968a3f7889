"""Has the fast model put a day into words. The numbers are never its to give."""

import json
import logging
from importlib.resources import files

from pydantic import BaseModel

from app.base.text import one_line
from app.growth.day import Day
from app.growth.diary_store import Page
from app.growth.plain import MOST_MOMENTS, Words, summary_of, topic_list, user_of
from app.identity.store import Assistant
from app.llm.errors import ModelError
from app.llm.gateway import Gateway
from app.llm.request import Request, Said
from app.llm.tokens import tokens_in

log = logging.getLogger(__name__)

INSTRUCTIONS = files("resources").joinpath("prompts", "diary.md").read_text("utf-8").strip()
FEWEST_WORDS, LONGEST_SENTENCE = 3, 200
LONGEST_SAID, LONGEST_REPLY = 400, 160
TALK_TOKENS, MAX_OUTPUT = 1500, 400


class Diary(BaseModel):
    topics: list[str]
    notable_moments: list[str]
    learning: str | None = None


def as_data(value: object) -> str:
    """A local server would read "<|im_start|>" and its kin as its template's own."""
    return json.dumps(value, ensure_ascii=False).replace("<", "\u2039").replace("INST]", "INST)")


async def prose_for(gateway: Gateway, assistant: Assistant, day: Day, page: Page) -> Words | None:
    """None on any failure, since the plain entry can stand."""
    request = Request(
        "diary",
        INSTRUCTIONS,
        (Said("user", _briefing(assistant, day, page)),),
        max_output=MAX_OUTPUT,
        assistant_id=assistant.id,
    )
    try:
        written, _ = await gateway.structured(request, Diary)
    except ModelError as error:
        log.info("The diary stays plain: %s", type(error).__name__)
        return None
    moments = list(dict.fromkeys(filter(None, map(_sentence, written.notable_moments))))[:MOST_MOMENTS]
    if not moments:
        return None
    return Words(topic_list(written.topics) or page.plain.topics, moments, _sentence(written.learning or "") or None)


def _sentence(text: str) -> str:
    """A small model may give "None" or a field's name for one. Some scripts put no space between words."""
    line = one_line(text, width=LONGEST_SENTENCE)
    return line if len(line.split()) >= FEWEST_WORDS or not line.isascii() else ""


def _briefing(assistant: Assistant, day: Day, page: Page) -> str:
    talk, room = [], TALK_TOKENS
    # What was rated says most about the day, and after that the longest.
    for each in sorted(day.talks, key=lambda talk: (not talk.ratings, -len(talk.said))):
        said, reply = one_line(each.said, width=LONGEST_SAID), one_line(each.reply, width=LONGEST_REPLY)
        if said and (room := room - tokens_in(said + reply) - 12) >= 0:
            talk.append((each.at, {"user": said, "you": reply} | ({"rated": each.ratings[-1]} if each.ratings else {})))
    return as_data(
        {
            "your_name": assistant.name,
            "user": user_of(assistant.identity),
            "day": f"{day.date:%A %Y-%m-%d}",
            "counts": summary_of(page.tally),
            "facts": [*page.plain.moments, *filter(None, [page.plain.learning])],
            "conversation": [exchange for _, exchange in sorted(talk, key=lambda pair: pair[0])],
        }
    )
