"""The engine's end of the child that searches by meaning."""

from collections.abc import Callable
from typing import Any

from app.base.children import link
from app.base.errors import KithError

CHILD = link.Child("app.memory.recall.child", "The process that searches by meaning", "Words are still searched.")


class Link(link.Link):
    def __init__(self, left: Callable[[], object] = lambda: None) -> None:
        super().__init__(CHILD, left)

    async def ask(self, name: str, **options: Any) -> Any:
        try:
            return await super().ask(name, **options)
        except TimeoutError:
            raise KithError(f"{CHILD.name} did not answer.", CHILD.remedy) from None
