"""Checking input with pydantic, and saying in a sentence what it found wrong."""

from difflib import get_close_matches
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, ValidationError

from app.base.text import one_line

SHOWN_VALUE_WIDTH = 40
Limit = Annotated[int, Field(ge=0, le=10**9)] | None
"""How many items of a listing are wanted; None for all."""
AnyCase = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)


def _no_truth_value(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError(f"it should be a number, not {str(value).lower()}.")
    return value


Whole = Annotated[int, BeforeValidator(_no_truth_value)]
"""pydantic alone would take true for 1."""


def first_problem(error: ValidationError, *, known: tuple[str, ...] = ()) -> tuple[tuple[str, ...], str]:
    """The path of the first field at fault, and what is wrong with it. `known` names are offered for a typo."""
    problems = error.errors(include_url=False)
    # A misspelt field is also a missing one, and the spelling is the cause.
    problem = min(problems, key=lambda each: each["type"] != "extra_forbidden")
    path = tuple(str(part) for part in problem["loc"])
    return path, _in_words(dict(problem), ".".join(path), known)


def did_you_mean(word: str, known: tuple[str, ...]) -> str:
    close = get_close_matches(word, known, n=1, cutoff=0.75)
    return f' Did you mean "{close[0]}"?' if close else ""


def _in_words(problem: dict[str, Any], field: str, known: tuple[str, ...]) -> str:
    name = f'"{one_line(field, width=60)}"' if field else "The value"
    match problem["type"]:
        case "missing" | "missing_argument" | "missing_keyword_only_argument":
            return f"{name} is missing."
        case "extra_forbidden" | "unexpected_keyword_argument":
            return f"{name} is not a known field.{did_you_mean(field.rpartition('.')[2], known)}"
        case "value_error":
            return f"{name}: {problem['ctx']['error']}"
        case "model_type" | "dict_type":
            return f"{name} should be an object with fields."
        case "tuple_type" | "list_type":
            return f"{name} should be a list."
        case "string_too_long":
            return (
                f"{name} has {len(problem['input']):,} characters, and the limit is {problem['ctx']['max_length']:,}."
            )
        case "too_long":
            return f"{name} has too many items: the limit is {problem['ctx']['max_length']:,}."
    given = one_line(repr(problem["input"]), width=SHOWN_VALUE_WIDTH)
    return f"{name}: {problem['msg']} (got {given})."
