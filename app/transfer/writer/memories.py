"""Memories, standing instructions, conversations, and what the heartbeat is to watch for."""

from app.base.text import counted
from app.heartbeat.hearing import without_request
from app.heartbeat.watching import MAX_WATCHES, put, wishes
from app.memory import arriving, turn_store
from app.memory.memory import MAX_INSTRUCTIONS, Memory
from app.transfer.arrival import Arrival, Conversation, Instruction, MailWatch
from app.transfer.report import CAME_BEFORE
from app.transfer.writer.writing import TWICE, Writing


def write_memories(writing: Writing, arrival: Arrival) -> None:
    for item in writing.fresh(arrival.of(Memory)):
        if arriving.remember(writing.tx, item.value):
            writing.keep(item)
        else:
            writing.remember(item)
            writing.refuse(item, "It is remembered already.")


def write_instructions(writing: Writing, arrival: Arrival) -> None:
    for item in writing.fresh(arrival.of(Instruction)):
        if arriving.instruct(writing.tx, item.value.text):
            writing.keep(item)
        else:
            writing.refuse(
                item, f"The instructions can have {MAX_INSTRUCTIONS:,} characters in all, and it does not fit."
            )


def write_conversations(writing: Writing, arrival: Arrival) -> None:
    for item in arrival.of(Conversation):
        thread, turns = item.value.thread, item.value.turns
        if later := arriving.continue_conversation(writing.tx, thread, turns):
            writing.keep(item, f"It has {counted(later, 'turn')} more than before.")
        elif later == 0 or writing.came_before(item):
            writing.refuse(item, TWICE if writing.was_taken(item) else CAME_BEFORE)
        else:
            turn_store.add_threads(writing.tx, [thread])
            turn_store.add_turns(writing.tx, turns)
            writing.keep(item)


def write_watches(writing: Writing, arrival: Arrival) -> None:
    for item in writing.fresh(arrival.of(MailWatch)):
        text, known = without_request(item.value.text), wishes(writing.tx)
        if any(each.text.casefold() == text.casefold() for each in known.values()):
            writing.refuse(item, "It is on the watch list already.")
        elif len(known) >= MAX_WATCHES:
            writing.refuse(item, f"The watch list is full, with {MAX_WATCHES} entries.")
        else:
            put(writing.tx, text, writing.now)
            writing.keep(item)
