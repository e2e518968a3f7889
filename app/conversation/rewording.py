"""A time that the grammar cannot read: a model words it anew, the grammar reads that, and the user confirms it."""

from pydantic import BaseModel, Field

from app.base.text import one_line, quoted
from app.conversation import prompt
from app.conversation.marking import marked
from app.conversation.question import Question
from app.conversation.replies import numbered
from app.conversation.requests import Plan
from app.identity.schema import Autonomy
from app.identity.store import Assistant
from app.llm.gateway import Gateway
from app.llm.request import Request, Said
from app.when.read import read_answer
from app.when.reading import Context

YES_OR_NO = ("Yes, save it", "No")
INSTRUCTIONS = (
    "The user wants a reminder. Give `what`, the thing to be reminded of in their own words, and `when`, its time in "
    'plain English such as "12 March 2027 at 9am" or "every Monday at 8am". If you cannot know the time, give "".'
)


class Reworded(BaseModel):
    what: str = Field(max_length=1000)
    when: str = Field(max_length=200)


async def reworded(
    text: str, context: Context, gateway: Gateway, assistant: Assistant | None
) -> tuple[Plan | None, float]:
    """The question to confirm it by, if the model knew better, and what asking cost."""
    request = Request(
        "reading",
        INSTRUCTIONS,
        (Said("user", marked("user_text", text)),),
        prompt.situation(context.now.astimezone(context.zone), None, (), "", ()),
        max_output=300,
        assistant_id=assistant.id if assistant else None,
        ceiling=(assistant.identity.autonomy if assistant else Autonomy()).cost_ceiling_per_action,
    )
    found, answer = await gateway.structured(request, Reworded)
    question = Question(f"remind me to {one_line(found.what).removeprefix('to ')}", proposed=one_line(found.when))
    if not (found.what.strip() and question.proposed):
        return None, answer.cost
    if not (reading := read_answer(question.sentence, question.proposed, context)).next:
        return None, answer.cost
    asking = f"The model reads that as {quoted(reading.description)}: {reading.summary}. Save it?"
    plan = Plan(reading, numbered(asking, YES_OR_NO), question=question, options=YES_OR_NO, prompt=asking)
    return plan, answer.cost
