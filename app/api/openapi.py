"""The OpenAPI description of the routes."""

from functools import cache
from typing import Any

from pydantic import TypeAdapter
from ruamel.yaml import YAML

from app import VERSION
from app.api.bodies import ChatBody, ConversationBody, MergeBody, PauseBody
from app.api.status import Status
from app.delivery.quiet import Quiet
from app.growth.records import DiaryEntry, Opinion
from app.identity.schema import Identity
from app.people.items import Merge, Person
from app.schedule.follow import Completion, Escalation, Gates, NoReply, Output, Pipeline, Subject
from resources import OPENAPI

# Their JSON is their fields.
_TYPES = (
    *(Status, Quiet, Identity, DiaryEntry, Opinion, Person, Merge),
    *(Gates, Completion, NoReply, Escalation, Pipeline, Subject, Output),
    *(ChatBody, ConversationBody, MergeBody, PauseBody),
)


@cache
def description() -> dict[str, Any]:
    written: dict[str, Any] = YAML(typ="safe").load(OPENAPI.read_text("utf-8"))
    _, derived = TypeAdapter.json_schemas(
        [(kind, "validation", TypeAdapter(kind)) for kind in _TYPES], ref_template="#/components/schemas/{model}"
    )
    written["components"]["schemas"] |= derived["$defs"]
    written["info"]["version"] = VERSION
    return written
