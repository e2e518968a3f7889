"""Sentences about people."""

from app.conversation.requests import Plan
from app.people.service import People
from app.when.reading import Context


class PeopleRequests:
    def __init__(self, people: People) -> None:
        self._people = people

    async def hear(self, text: str, context: "Context") -> "Plan | None":
        return None
