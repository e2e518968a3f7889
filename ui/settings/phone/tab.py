"""The Phone tab."""

from ui.settings.phone.bridges import ChatApps
from ui.settings.tab import Surroundings, Tab


class PhoneTab(Tab):
    title = "Phone"

    def __init__(self, around: Surroundings) -> None:
        super().__init__(around)
        self._apps = ChatApps(self.desk)
        self.lay_out(self._apps)

    def refresh(self) -> None:
        self._apps.refresh()
