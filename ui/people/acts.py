"""What can be done to someone, from the list or from their card. Each reports itself, with its undo."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from app.people.items import Contact, Handle, Merge, Person
from ui.jobs import Job
from ui.memory.dialogs import Confirmation
from ui.people.dialogs import MergeChoice, PersonEditor
from ui.window.desk import Desk

CONTACT_KEYS, VIP_KEYS, EDIT_KEYS, MERGE_KEYS, REMOVE_KEYS = "Ctrl+D", "Ctrl+I", "Ctrl+E", "Ctrl+G", "Del"


class Acts:
    def __init__(self, desk: Desk, page: QWidget, show: Callable[[str], None]) -> None:
        self._desk, self._page, self._show = desk, page, show
        self._book = desk.engine.people.book

    def add(self) -> None:
        PersonEditor(self._desk, self._page, self._show, None).open()

    def edit(self, person: Person) -> None:
        async def edit() -> None:
            PersonEditor(self._desk, self._page, self._show, await self._book.show(person.id)).open()

        self._attempt(edit)

    def contact(self, person: Person) -> None:
        async def note() -> None:
            _, noted = await self._book.note(person.id)
            self._desk.did(f"Noted that you were in touch with {person.name}.", partial(self._book.strike, noted))

        self._attempt(note)

    def strike(self, contact: Contact) -> None:
        strike = partial(self._book.strike, contact.id)
        self._do(strike, "That contact no longer counts.", partial(strike, struck=False))

    def mark(self, person: Person) -> None:
        unheard = "" if person.addresses else " Give them an address, so that their mail counts."
        said = f"{person.name} is no longer a VIP." if person.vip else f"{person.name} is a VIP.{unheard}"
        edit = partial(self._book.edit, person.id)
        self._do(partial(edit, vip=not person.vip), said, partial(edit, vip=person.vip))

    def keep(self, person: Person, every: str) -> None:
        edit, name = partial(self._book.edit, person.id), person.name
        said = f"No more follow-ups for {name}." if every == "never" else f"Keeping in touch with {name} {every}."
        self._do(partial(edit, every=every), said, partial(edit, every=person.every or ""))

    def confirm(self, person: Person, handle: Handle) -> None:
        self._do(self._with(person, handle)[0], f"{handle.handle} is {person.name}'s.", None)

    def refuse(self, person: Person, handle: Handle) -> None:
        """Undoing it for one that was only suggested would confirm it."""
        add, remove = self._with(person, handle)
        self._do(remove, f"{handle.handle} is not {person.name}'s.", add if handle.standing == "sure" else None)

    def choose_other(self, person: Person) -> None:
        MergeChoice(self._desk, self._page, person, partial(self._merge, person)).open()

    def merge(self, person: Person, other: Person) -> None:
        self._attempt(partial(self._merge, person, other))

    def unmerge(self, merge: Merge) -> None:
        again = partial(self._book.merge, merge.kept_id, merge.other_id)
        self._do(partial(self._book.unmerge, merge.id), f"{merge.kept} and {merge.other} are two again.", again)

    def remove(self, person: Person) -> None:
        async def remove() -> None:
            await self._book.remove(person.id)
            self._desk.did(f"Erased {person.name}.", None)

        detail = "Their addresses, notes, contacts and follow-ups are erased. That cannot be undone."
        Confirmation(self._desk, self._page, f"Remove {person.name}?", detail).ask("Remove", remove)

    async def _merge(self, person: Person, other: Person) -> None:
        made = await self._book.merge(person.id, other.id)
        self._desk.did(f"Merged {made.other} into {made.kept}.", partial(self._book.unmerge, made.id))

    def _with(self, person: Person, handle: Handle) -> tuple[Job, Job]:
        edit, one = partial(self._book.edit, person.id), (handle.handle,)
        return partial(edit, add_handles=one), partial(edit, remove_handles=one)

    def _do(self, job: Job, said: str, undo: Job | None) -> None:
        async def do() -> None:
            await job()
            self._desk.did(said, undo)

        self._attempt(do)

    def _attempt(self, job: Job) -> None:
        self._desk.jobs.attempt(job, self._desk.complain)
