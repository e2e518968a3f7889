"""What the routes take."""

from typing import Annotated, Any, TypeVar

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError

from app.base.errors import BadInput
from app.base.validation import first_problem

Body = TypeVar("Body", bound=BaseModel)
_Name = Annotated[str, Field(min_length=1, max_length=200)]


class ChatBody(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    message: str
    conversation: _Name | None = Field(None, validation_alias=AliasChoices("conversation", "conversation_id"))
    da: _Name | None = None
    stream: bool | None = None


class ConversationBody(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    off_record: bool = False


class PauseBody(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    text: str = ""


class MergeBody(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    keep: _Name
    other: _Name


def checked(shape: type[Body], body: dict[str, Any]) -> Body:
    try:
        return shape.model_validate(body)
    except ValidationError as error:
        raise BadInput(first_problem(error)[1]) from None
