"""Checking input with pydantic, and saying in a sentence what it found wrong."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field, ValidationError

from app.base.errors import BadInput
from app.base.text import one_line

SHOWN_VALUE_WIDTH = 40
MOST_PROBLEMS = 50
Limit = Annotated[int, Field(ge=0, le=10**9)] | None
"""How many items of a listing are wanted; None for all."""
AnyCase = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)


def _no_truth_value(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError(f"it should be a number, not {str(value).lower()}.")
    return value


Whole = Annotated[int, BeforeValidator(_no_truth_value)]
"""pydantic alone would take true for 1."""
Number = Annotated[float, Field(allow_inf_nan=False), BeforeValidator(_no_truth_value)]
FieldPath = tuple[str, ...]


class BadField(BadInput):
    """Says of each field at fault what is wrong with it, so that a form can show that beside the field."""

    def __init__(self, problems: dict[FieldPath, str]) -> None:
        super().__init__(next(iter(problems.values())))
        self.problems = problems


def field_errors(error: ValidationError, *, known: tuple[str, ...] = ()) -> dict[FieldPath, str]:
    """What is wrong with each field, the likeliest cause first. `known` names are offered for a typo."""
    # A misspelt field is also a missing one, and the spelling is the cause.
    problems = sorted(error.errors(include_url=False), key=lambda each: each["type"] != "extra_forbidden")
    found: dict[FieldPath, str] = {}
    for problem in problems[:MOST_PROBLEMS]:
        path = tuple(str(part) for part in problem["loc"])
        found.setdefault(path, _in_words(dict(problem), ".".join(path), known))
    return found


def first_problem(error: ValidationError, *, known: tuple[str, ...] = ()) -> tuple[FieldPath, str]:
    return next(iter(field_errors(error, known=known).items()))


def did_you_mean(word: str, known: tuple[str, ...]) -> str:
    from difflib import get_close_matches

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
        case "less_than_equal" | "greater_than_equal":
            [(kind, bound)] = problem["ctx"].items()
            side, given = "most" if kind == "le" else "least", one_line(str(problem["input"]), width=SHOWN_VALUE_WIDTH)
            return f"{name} can be at {side} {bound:.12g}, not {given}."
        case "too_long":
            return f"{name} has too many items: the limit is {problem['ctx']['max_length']:,}."
    given = one_line(repr(problem["input"]), width=SHOWN_VALUE_WIDTH)
    return f"{name}: {problem['msg']} (got {given})."
