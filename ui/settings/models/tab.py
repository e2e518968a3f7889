"""The Models tab: which model Kith talks with, what it may cost, and whether anything leaves this computer."""

from app.base.errors import KithError
from app.base.sections.model import MAX_CONTEXT, Model
from app.llm.kinds import kind_of
from app.llm.route import route_of
from app.llm.wording import abilities_in_words, amount_from
from ui.settings.fields import Switch, Text, whole_number
from ui.settings.models.form import ModelForm
from ui.settings.tab import Status, Surroundings, Tab, note
from ui.widgets.basic import Button, Panel
from ui.widgets.form import group, side_by_side
from ui.widgets.layout import STRETCH, column, row
from ui.window.desk import Desk

PURPOSE = "With a model Kith can converse, use tools and run tasks. Reminders never need one."
LOCAL_ONLY = "Blocks hosted models, ElevenLabs and the web tools. Calendars and mail are still read."


class ModelsTab(Tab):
    title = "Models"

    def __init__(self, around: Surroundings) -> None:
        super().__init__(around)
        desk = self.desk
        self._shown: Model | None = None
        self._changing = False
        self._standing, self._result, self._purpose, self._card = Status(), Status(), note(PURPOSE), Panel()
        self._look = desk.jobs.repeatable(self._find, self._standing.complain)
        self._change = Button("Change", lambda: self._set_changing(True))
        self._keep = Button("Cancel", lambda: self._set_changing(False), look="quiet")
        actions = row(
            Button("Test", desk.jobs.repeatable(self._test, self._result.complain)),
            self._change,
            Button("Disconnect", lambda: desk.jobs.attempt(self._disconnect, desk.complain)),
            STRETCH,
        )
        self._card.setLayout(column(self._standing, actions, self._result, gap=3, margins=3))
        self.form = ModelForm(self.engine, desk.jobs, self._keep)
        self.form.connected.connect(self._connected)
        self.lay_out(
            group("Model", self._purpose, self._card, self.form),
            group(
                "Limits",
                side_by_side(_Budget(desk), _Context(desk)),
                Switch(desk, "model.local_only", "Local only", LOCAL_ONLY),
            ),
        )
        self._arrange()

    def opened(self) -> None:
        self._result.hide()
        self._look()

    def refresh(self) -> None:
        before, self._shown = self._shown, self.engine.settings.now.model
        if before is not None and _connection(before) != _connection(self._shown) and not self._changing:
            self.form.load()
        self._arrange()
        if self.isVisible():
            self._look()

    def _arrange(self) -> None:
        set_up = self.engine.settings.now.model.provider != "none"
        self._changing &= set_up
        self._purpose.setVisible(not set_up)
        self._card.setVisible(set_up)
        self.form.setVisible(self._changing or not set_up)
        self._keep.setVisible(set_up)
        self._change.setEnabled(not self._changing)

    def _set_changing(self, changing: bool) -> None:
        self._changing = changing
        self.form.stop()
        self.form.load()
        self._result.hide()
        self._arrange()
        (self.form if changing else self._change).setFocus()

    def _connected(self, found: str) -> None:
        self._changing = False
        self._arrange()
        self._result.say("It works.", found)
        self._change.setFocus()
        self._look()

    async def _find(self) -> None:
        standing = await self.engine.gateway.setup.standing()
        if not (standing.smart and standing.fast):
            return
        tiers = {"Conversation": standing.smart, "Small jobs": standing.fast}
        if standing.smart == standing.fast:
            tiers = {"Model": standing.smart}
        lines = [f"{use}: {each.model or 'whichever it serves'} ({each.price})" for use, each in tiers.items()]
        route = route_of(self.engine.settings.now.model)
        kind = kind_of(route.server) if route else None
        name = f"{kind.label} at {standing.server}" if kind and kind.address else standing.server
        if standing.problem:
            self._standing.say(standing.problem, "\n".join(lines), icon="alert", tone="caution")
        elif standing.hosted:
            told = "Prices are for a million tokens. What you say to it leaves this computer."
            self._standing.say(f"Using {name}", "\n".join([*lines, told]))
        else:
            self._standing.say(f"Using {name}, on this computer", "\n".join(lines))

    async def _test(self) -> None:
        self._result.wait("Testing…")
        try:
            tested = await self.engine.gateway.setup.test()
        except KithError as error:
            raise KithError(
                error.title, "Press Change to mend it." if "Settings" in error.remedy else error.remedy
            ) from None
        self._result.say("It works.", " ".join(abilities_in_words(t.model, t.context, t.tools) for t in tested))
        self._look()

    async def _disconnect(self) -> None:
        provider = self.engine.settings.now.model.provider
        await self.engine.gateway.setup.disconnect()
        self._result.hide()
        self.desk.did("Disconnected the model.", lambda: self.engine.settings.change({"model.provider": provider}))


def _connection(settings: Model) -> tuple[object, ...]:
    return settings.provider, settings.base_url, settings.fast, settings.smart, settings.prices


class _Budget(Text):
    def __init__(self, desk: Desk) -> None:
        hint = "A call that could pass it is never sent."
        super().__init__(desk, "model.daily_budget", "Daily budget, in US dollars", hint, read=amount_from)

    def stored(self) -> str:
        budget: float = self.in_force("model.daily_budget")
        return f"{budget:.2f}" if round(budget, 2) == budget else f"{budget:f}".rstrip("0")


class _Context(Text):
    def __init__(self, desk: Desk) -> None:
        number = whole_number(0, MAX_CONTEXT)
        super().__init__(
            desk,
            "model.context",
            "Context, in tokens",
            "For a server that does not tell its own.",
            read=lambda text: number("".join(text.replace(",", " ").split()) or "0"),
            placeholder="Ask the server",
        )

    def stored(self) -> str:
        return str(self.in_force("model.context") or "")
