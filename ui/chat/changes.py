"""What replies did to tasks, so that it can be undone in whichever window shows the reply."""

from app.autonomy.approval import Decision
from app.conversation.reply import Reply
from app.schedule.change import Change

KEPT = 50


class Changes(dict[tuple[str, int], Change | None]):
    """By conversation and exchange, and None once it is undone."""

    def note(self, reply: Reply) -> None:
        if reply.change and reply.turns:
            self._keep((reply.turns[-1].conversation_id, reply.turns[-1].exchange), reply.change)

    def note_approved(self, decision: Decision) -> None:
        if decision.sequel.change and decision.approval.conversation_id:
            self._keep((decision.approval.conversation_id, decision.sequel.exchange), decision.sequel.change)

    def undone(self, change: Change) -> None:
        self.update({key: None for key, each in self.items() if each is change})

    def _keep(self, key: tuple[str, int], change: Change) -> None:
        self[key] = change
        for old in list(self)[:-KEPT]:
            del self[old]
