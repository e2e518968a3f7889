"""The People page: the list, and beside it the card of whoever is chosen. A narrow window shows one at a time."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QLineEdit, QSizePolicy

from app.base.errors import NotFound
from app.base.text import one_line
from app.people.items import MAX_NAME, Person
from ui.people.acts import CONTACT_KEYS, EDIT_KEYS, MERGE_KEYS, REMOVE_KEYS, VIP_KEYS, Acts
from ui.people.card import Card
from ui.people.faces import person_face
from ui.theme.icons import icon
from ui.theme.style import tokens
from ui.theme.tokens import GRID
from ui.widgets.basic import Button, key_name
from ui.widgets.empty import Empty
from ui.widgets.layout import holding, row
from ui.widgets.rows.model import Batch, Group, Verb
from ui.widgets.rows.view import Rows
from ui.window.desk import Desk
from ui.window.page import Page, rows_or_empty

ADD_KEYS = "Ctrl+M"
BOTH_FIT = 160 * GRID
PURPOSE = "Say “keep in touch with Pat every two weeks”.\nThose whom you meet in your calendar come here by themselves."


class PeoplePage(Page):
    def __init__(self, desk: Desk, show: Callable[[str], None]) -> None:
        super().__init__("People")
        self._desk, self._acts = desk, Acts(desk, self, self.turn_to)
        self._chosen = ""
        self._inside = False
        """Whether a narrow window shows the card."""
        self._found: list[Person] = []
        self._reloading, self._was_at = False, ("", 0)
        self._load_card = desk.jobs.repeatable(self._fill_card, desk.complain)
        context = desk.engine.here.context
        self.search = QLineEdit(placeholderText="Search", maxLength=MAX_NAME)
        self.search.setAccessibleName("Search people")
        self.search.setToolTip(f"Search people ({key_name('Ctrl+F')})")
        self.search.setMaximumWidth(48 * GRID)
        self.search.addAction(icon("search", tokens().outline), QLineEdit.ActionPosition.LeadingPosition)
        self.search.textChanged.connect(self._searched)
        add = Button("Add", self._acts.add, icon="plus", name=f"Add someone ({key_name(ADD_KEYS)})")
        self.rows = Rows("People", self._fetch, lambda each: person_face(each, context()), desk.jobs, desk.complain)
        self.rows.content.modelReset.connect(lambda: setattr(self, "_reloading", True))
        self.rows.loaded.connect(self._follow_list)
        self.rows.selectionModel().currentChanged.connect(self._follow_row)
        self.rows.clicked.connect(lambda: self._enter() if self._narrow else None)
        self._empty = Empty(Button("Add someone", self._acts.add, look="primary"))
        self._list, self.card = rows_or_empty(self.rows, self._empty), Card(self._acts, self.turn_to, self._leave)
        both = row(gap=3, margins=(0, 2, 3, 0))
        for each in (self._list, self.card):
            each.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            both.addWidget(each, 1)
        self.lay_out(holding(both), self.search, add)
        for earlier, later in ((self.search, add), (add, self.rows), (self.rows, self.card.back)):
            self.setTabOrder(earlier, later)
        self._offer_verbs()
        QShortcut(QKeySequence.StandardKey.Find, self, self._begin_search)
        QShortcut(QKeySequence(ADD_KEYS), self, self._acts.add)
        self._arrange()

    def turn_to(self, tab: str) -> None:
        """Takes a person's id."""
        self.search.clear()
        self._chosen, self._inside = tab, True
        self.refresh()

    def opened(self) -> None:
        self.refresh()
        self.rows.setFocus()

    def refresh(self) -> None:
        self.rows.reload()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        pressed, profile = QKeySequence(event.keyCombination()), self.card.profile
        verb = next((each for each in self._verbs if pressed == QKeySequence(each.keys[0])), None)
        if event.key() == Qt.Key.Key_Escape:
            if self.rows.hasFocus() or self.search.hasFocus():
                self.search.clear()
            self._leave()
        elif self.search.hasFocus() and event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.rows.enter()
        elif verb and profile and self.card.isAncestorOf(self.focusWidget()):
            verb.act(profile.person)
        elif self.rows.hasFocus() and event.text().isalnum():
            self._begin_search()
            self.search.insert(event.text())
        else:
            super().keyPressEvent(event)

    @property
    def _narrow(self) -> bool:
        return self.width() < BOTH_FIT

    def _offer_verbs(self) -> None:
        acts = self._acts
        self._verbs = [
            Verb[Person]("I was in touch today", "check", (CONTACT_KEYS,), acts.contact),
            Verb[Person]("Mark as a VIP, or not", "star", (VIP_KEYS,), acts.mark),
            Verb[Person]("Edit", "edit", (EDIT_KEYS,), acts.edit),
            Verb[Person]("Merge…", "merge", (MERGE_KEYS,), acts.choose_other),
            Verb[Person]("Remove…", "erase", (REMOVE_KEYS, "Ctrl+Backspace"), acts.remove),
        ]
        details = Verb[Person]("Details", "person", ("Return", "Enter"), lambda _: self._enter())
        self.rows.offer([details, *self._verbs], opens=self._verbs[2])

    async def _fetch(self, offset: int, limit: int) -> Batch[Person]:
        words = self.search.text().strip()
        found = self._found = await self._desk.engine.people.all(words)
        overdue, kept_up = sum(each.overdue for each in found), sum(each.every is not None for each in found)
        if words:
            self.subtitle.setText(f"{len(found):,} found")
            self._empty.say("search", f"Nobody fits “{one_line(words, width=60)}”", "Try fewer words.", offers=False)
        else:
            counts = ((len(found), "known"), (kept_up, "to keep in touch with"), (overdue, "overdue"))
            self.subtitle.setText(" · ".join(f"{number:,} {what}" for number, what in counts if number) or " ")
            self._empty.say("people", "Nobody is here yet", PURPOSE)
        groups = [
            Group("Overdue", overdue, "danger"),
            Group("Keeping in touch", kept_up - overdue),
            Group("Others" if kept_up else "", len(found) - kept_up),
        ]
        return Batch(groups, found[offset : offset + limit])

    def _follow_list(self) -> None:
        """The choice stays with its person, who may have moved to another group."""
        place = next((place for place, each in enumerate(self._found) if each.id == self._chosen), None)
        if place is None:
            place, self._inside = 0, False
            self._chosen = self._found[0].id if self._found else ""
        if self._found:
            groups = {(each.overdue, each.every is not None) for each in self._found[: place + 1]}
            index = self.rows.content.index(place + len(groups) * bool(self._found[0].every))
            # A list that was scrolled away from the choice stays there.
            self.rows.setAutoScroll((self._chosen, place) != self._was_at)
            self.rows.setCurrentIndex(index)
            self.rows.setAutoScroll(True)
        self._was_at = self._chosen, place
        self._reloading = False
        self._load_card()

    def _follow_row(self) -> None:
        person = self.rows.content.item(self.rows.currentIndex().row())
        if person and person.id != self._chosen and not self._reloading:
            self._chosen = person.id
            self._load_card()

    async def _fill_card(self) -> None:
        try:
            if self._chosen:
                profile = await self._desk.engine.people.book.show(self._chosen)
                self.card.show_profile(profile, self._desk.engine.here.context())
        except NotFound:
            self.refresh()
        self._arrange()

    def _arrange(self) -> None:
        card = bool(self._chosen and self.card.profile) and (self._inside or not self._narrow)
        hands_over = card and self._narrow and self.rows.hasFocus()
        self.card.setVisible(card)
        self.card.back.setVisible(self._narrow)
        if hands_over:
            self.card.enter()
        self._list.setVisible(not (card and self._narrow))

    def _enter(self) -> None:
        self._inside = True
        self._arrange()
        self.card.enter()

    def _leave(self) -> None:
        self._inside = False
        self._arrange()
        self.rows.setFocus()

    def _searched(self) -> None:
        self._inside = False
        self.rows.reload(from_the_top=True)

    def _begin_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()
