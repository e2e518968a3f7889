"""One reply on its way to the user. Nothing heavy is loaded unless a model speaks to a terminal."""

import re
from typing import TYPE_CHECKING, Self

from app.api.client import News
from app.base.text import printable
from app.cli.approvals import how_to_decide
from app.cli.session import Json

if TYPE_CHECKING:
    from app.cli.live_reply import LiveReply

_REORDERING = re.compile("[\u202a-\u202e\u2066-\u2069]")


def harmless(text: str) -> str:
    """Also without the marks that make text, and so an address, read in another order."""
    return _REORDERING.sub("", printable(text))


class Replying:
    def __init__(self, *, drawn: bool, in_chat: bool = False) -> None:
        self.waiting: dict[str, str] = {}
        """The detail of each approval that the reply has asked for, by its id."""
        self._drawn = drawn
        self._in_chat = in_chat
        self._said: dict[str, str] = {}
        self._live: LiveReply | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._live:
            self._live.close()

    def tell(self, news: News) -> None:
        if news["type"] == "tool" and news["state"] == "waiting":
            self.waiting[news["approval"]] = news["detail"]
        elif news["type"] == "step" and news["state"] != "running":
            self._said[news["id"]] = news["text"]
        if self._drawn:
            if not self._live:
                from app.cli.live_reply import LiveReply

                self._live = LiveReply(in_chat=self._in_chat)
            self._live.tell(news)

    def conclude(self, result: Json) -> None:
        """Prints what Kith says in its own words, which are not Markdown. Approvals are shown by whoever asks."""
        rest = result["reply"]
        for said in self._said.values():
            rest = rest.removeprefix(said).removeprefix("\n\n")
        for approval_id, detail in self.waiting.items():
            rest = re.sub(rf"(?m)^.*{re.escape(approval_id)}.*\n{re.escape(detail)}\n?", "", rest)
        if lines := [line for line in (rest.strip(), "Stopped." if result.get("stopped") else "") if line]:
            print(harmless("\n".join(lines)), flush=True)


def in_plain_words(result: Json, replying: Replying) -> str:
    return harmless("\n".join([result["reply"], *map(how_to_decide, replying.waiting)]))
