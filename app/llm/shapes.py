"""Reads a structured answer, also from a model that has put words or a code fence around it."""

import json
import re
from contextlib import suppress
from itertools import islice
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from app.llm.errors import BadAnswer
from app.llm.request import Answer

Shape = TypeVar("Shape", bound=BaseModel)
MOST_STARTS = 20


def shaped(answer: Answer, shape: type[Shape]) -> Shape:
    """No error repeats the answer, since errors are logged."""
    if answer.stop == "refusal":
        raise BadAnswer("The model declined to answer.", cost=answer.cost)
    with suppress(ValidationError):
        return shape.model_validate_json(answer.text)
    end = 0
    for brace in islice(re.finditer(r"\{", answer.text), MOST_STARTS) if answer.stop != "length" else ():
        if brace.start() >= end:
            with suppress(ValueError, RecursionError):
                _, end = json.JSONDecoder().raw_decode(answer.text, brace.start())
                return shape.model_validate_json(answer.text[brace.start() : end])
            if re.match(r'\{\s*"', answer.text[brace.start() :]) and end <= brace.start():
                # What is inside a broken object must not pass for the whole.
                break
    problem = "was cut short" if answer.stop == "length" else "did not have the form that was asked for"
    raise BadAnswer(f"The model's answer {problem}.", "A larger model may do better.", cost=answer.cost)
