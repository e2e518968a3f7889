"""What dictation shows: that it listens and how loud it hears, or what it lacks."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from app.voice.hearing import Hearing, Readiness
from app.voice.pauses import FRAME_SECONDS, LONGEST_SECONDS
from app.voice.take import Take
from ui.dictation.download import ModelDownload
from ui.dictation.meter import Meter
from ui.jobs import Jobs
from ui.theme.tokens import GRID, Tone
from ui.widgets.basic import Glyph, Label
from ui.widgets.layout import at_top, column, holding, row

TITLES = {"opening": "Opening the microphone…", "listening": "Listening", "transcribing": "Writing it down…"}
COUNTDOWN_SECONDS = 10


class Strip(QWidget):
    changed = Signal()
    """Its height may have."""

    def __init__(self, hearing: Hearing, jobs: Jobs) -> None:
        super().__init__()
        self._title, self._hint = Label(strong=True), Label(tone="muted", size="small")
        self._mark, self.meter = Glyph("microphone"), Meter()
        words = holding(column(self._title, self._hint, gap=0))
        words.setFixedWidth(max(self._title.fontMetrics().horizontalAdvance(each) for each in TITLES.values()) + GRID)
        self._take = holding(row(self._mark, words, self.meter, gap=3, grows=self.meter))
        self._sign, self._remark = Glyph("info"), Label(wraps=True)
        self._note = holding(row(at_top(self._sign), self._remark, gap=3, grows=self._remark))
        self.download = ModelDownload(hearing, jobs)
        self.download.changed.connect(self.changed)
        self.setLayout(column(self._take, self._note, self.download))
        self._take.hide()
        self._note.hide()

    @property
    def is_empty(self) -> bool:
        return all(each.isHidden() for each in (self._take, self._note, self.download))

    def show_take(self, take: Take) -> None:
        live, left = take.stage == "listening", round(LONGEST_SECONDS - len(take.levels) * FRAME_SECONDS)
        how = "Let go to finish" if take.held else "Pause to finish"
        hint = f"{left} s left" if left <= COUNTDOWN_SECONDS else how
        self._mark.show_as("microphone", "danger" if live else "muted")
        self._title.setText(TITLES[take.stage])
        self._hint.setText(hint if live else "Esc cancels")
        self.meter.show_levels(take.levels, live=live)
        if self._take.isHidden():
            self._take.show()
            self.remark("")

    def end_take(self) -> None:
        self._take.hide()
        self.changed.emit()

    def remark(self, text: str, tone: Tone = "muted") -> None:
        self._sign.show_as("info" if tone == "muted" else "done" if tone == "good" else "alert", tone)
        self._remark.say(text, "danger" if tone == "danger" else "text")
        self._note.setVisible(bool(text))
        self.changed.emit()

    def offer(self, found: Readiness | None) -> None:
        """What would make it ready."""
        self.download.offer(found)
        lacks = found and not (found.ready or found.megabytes)
        self.remark(f"{found.problem} {found.remedy}" if found and lacks else "", "caution")
