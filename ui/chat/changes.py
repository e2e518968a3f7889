"""What replies did to tasks, so that it can be undone in whichever window shows the reply."""

from app.conversation.reply import Reply
from app.schedule.change import Change

KEPT = 50


class Changes(dict[tuple[str, int], Change | None]):
    """By conversation and exchange, and None once it is undone."""

    def note(self, reply: Reply) -> None:
        if reply.change and reply.turns:
            self[reply.turns[-1].conversation_id, reply.turns[-1].exchange] = reply.change
            for key in list(self)[:-KEPT]:
                del self[key]

    def undone(self, change: Change) -> None:
        self.update({key: None for key, each in self.items() if each is change})
