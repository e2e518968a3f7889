"""Builds the parts, wires them, and starts and stops them."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import app.tables  # noqa: F401 (declares them)
from app.autonomy.approvals import Approvals
from app.base.clock import Clock
from app.base.database import Database
from app.base.events import Events, Replaced
from app.base.health import Health
from app.base.home import Home
from app.base.keychain import check_keyring
from app.base.live_settings import LiveSettings, SettingsChanged
from app.base.settings import Settings, check_settings
from app.base.work import Work
from app.conversation.bridges.service import Bridges
from app.conversation.for_tasks import ForTasks
from app.conversation.mcp.servers import McpServers
from app.delivery.channel import Channel
from app.delivery.channels.notification import NotificationChannel
from app.delivery.channels.speech import SpeechChannel
from app.delivery.dispatcher import Dispatcher
from app.delivery.messages import Messages
from app.delivery.phone.service import Phone
from app.growth.mood.service import Moods
from app.growth.service import Growth
from app.heartbeat.service import Heartbeat
from app.identity.identities import Identities
from app.identity.registry import Registry
from app.llm.gateway import BudgetReached, Gateway
from app.memory.history import History
from app.memory.memories import Memories
from app.memory.recall.service import Recall
from app.people.service import People
from app.routines.packs.service import Packs
from app.routines.pulses.service import Pulses
from app.schedule.agenda import Agenda
from app.schedule.ahead import Ahead
from app.schedule.answers import Answers
from app.schedule.board import Board
from app.schedule.handing import Handing
from app.schedule.here import Here
from app.schedule.outage import Outage
from app.schedule.pause import Pause
from app.schedule.runner import Runner
from app.schedule.tasks import Tasks
from app.schedule.triggers import Triggers
from app.sources.service import Sources
from app.transfer.backup import Backups
from app.voice.hearing import Hearing
from app.voice.voices import Voices

if TYPE_CHECKING:
    from app.conversation.jobs import Jobs
    from app.conversation.loop import Loop
    from app.conversation.remembering import Remembering
    from app.conversation.resuming import Resuming
    from app.conversation.tools.tasks import TaskTools
    from app.conversation.turns import Conversation
    from app.conversation.visitors import Visitors
    from app.transfer.exports import Exports
    from app.transfer.imports import Imports

FIRST_TURN_SECONDS = 0.5
SCRIPTS_DRAIN_SECONDS = 10
FEATURES_DRAIN_SECONDS = 0.5
DELIVERIES_DRAIN_SECONDS = 4


def usual_channels(home: Home, *, needs_buttons: bool = False) -> list[Channel]:
    return [NotificationChannel(needs_buttons=needs_buttons, icons=home.data / "icons"), SpeechChannel()]


class _Thinking(NamedTuple):
    """What only a model needs, and so is loaded when one is first asked."""

    loop: "Loop"
    jobs: "Jobs"
    resuming: "Resuming"


class Engine:
    """Building one touches no file. Its services work once `app.base.schema.prepare` has run, started or not."""

    def __init__(
        self, home: Home, settings: Settings, clock: Clock, channels: Sequence[Channel], *, durable: bool = True
    ) -> None:
        self.home = home
        self.clock = clock
        self.events = Events()
        self.settings = LiveSettings(home.config, settings, self.events)
        self.database = database = Database(home.database, self.events, durable=durable)
        self.here = here = Here(clock, self.settings)
        self.registry = Registry(database, clock, self.events)
        self.identities = Identities(database, clock, self.registry)
        self.voices = Voices(home.lock("speech"), self.settings, self.registry, self.events)
        for channel in channels:
            if isinstance(channel, SpeechChannel):
                channel.voices = self.voices
        self.dispatcher = Dispatcher(database, clock, self.events, channels, self.settings, self.registry)
        self.messages = Messages(database, clock, self.dispatcher)
        self._ahead = Ahead(database, clock, self.dispatcher)
        self.runner = Runner(database, clock, self.events, Outage(database, clock, self.dispatcher), self._ahead)
        self.tasks = Tasks(database, clock, here, lambda: self.gateway.connected)
        self.answers = Answers(database, clock, here, self.settings)
        self.pause = Pause(database, clock, here)
        self.board = Board(database, clock)
        self.agenda = Agenda(database, clock, here)
        self.work = work = Work()
        """What the features do in the background."""
        events, live, registry, runner = self.events, self.settings, self.registry, self.runner
        self.gateway = gateway = Gateway(database, clock, live)
        self.mcp = McpServers(home, clock, events, live)
        self.sources = Sources(database, clock, events, live, runner, self.agenda, work)
        self.recall = Recall(database, clock, events, live, here, gateway, work)
        self.memories = Memories(
            home, database, clock, events, live, here, registry, gateway, self.dispatcher, runner, self.recall, work
        )
        self.history = History(database, clock)
        self.approvals = Approvals(database, clock, events, self.dispatcher, runner, work)
        self.approvals.register("conversation", lambda approval: self._thinking.resuming.decided(approval))
        self.approvals.register("visitor", lambda approval: self.visitors.decided(approval))
        runner.prompter = lambda task, run: self._thinking.jobs.run(task, run)
        events.subscribe(BudgetReached, lambda reached: work.spawn(self.messages.tell(reached.text)))
        self.heartbeat = Heartbeat(
            database=database,
            clock=clock,
            events=events,
            settings=live,
            here=here,
            registry=registry,
            gateway=gateway,
            dispatcher=self.dispatcher,
            runner=runner,
            tasks=self.tasks,
            approvals=self.approvals,
            sources=self.sources,
            work=work,
        )
        self.growth = Growth(
            database=database,
            clock=clock,
            events=events,
            settings=live,
            registry=registry,
            gateway=gateway,
            dispatcher=self.dispatcher,
            runner=runner,
            approvals=self.approvals,
            work=work,
        )
        self.moods = Moods(database, clock, events, live, registry, work)
        self.triggers = Triggers(database=database, clock=clock, events=events, settings=live, runner=runner, work=work)
        self.people = People(
            database=database,
            clock=clock,
            events=events,
            settings=live,
            here=here,
            runner=runner,
            sources=self.sources,
            answers=self.answers,
            work=work,
        )
        ForTasks(here, gateway, self.sources, self.memories, self.people).lend(runner, self.board)
        self.packs = Packs(
            database=database,
            clock=clock,
            settings=live,
            here=here,
            registry=registry,
            gateway=gateway,
            runner=runner,
            board=self.board,
            agenda=self.agenda,
            sources=self.sources,
            people=self.people,
            work=work,
        )
        self.pulses = Pulses(
            home=home,
            database=database,
            clock=clock,
            settings=live,
            here=here,
            gateway=gateway,
            runner=runner,
            work=work,
            jobs=lambda: self._thinking.jobs,
            talking=lambda: "_thinking" in vars(self) and self._thinking.loop.busy,
        )
        self.phone = Phone(
            database=database,
            clock=clock,
            events=events,
            settings=live,
            dispatcher=self.dispatcher,
        )
        self.handing = Handing(
            database=database, clock=clock, events=events, settings=live, runner=runner, work=work, phone=self.phone
        )
        self.bridges = Bridges(
            home=home,
            database=database,
            clock=clock,
            events=events,
            settings=live,
            registry=registry,
            dispatcher=self.dispatcher,
            approvals=self.approvals,
            work=work,
            conversation=lambda: self.conversation,
        )
        self.hearing = Hearing(settings=live, events=events)
        self.backups = Backups(home, database, clock, runner, registry)
        self.answers.offer_buttons(self.dispatcher)

        self._stop_watching: Callable[[], None] = lambda: None
        self.health = Health()
        self.health.register("runner", self.runner.check, vital=True)
        self.health.register("database", self.backups.check, vital=True, slow=True)
        self.health.register("settings", lambda: asyncio.to_thread(check_settings, home.config), vital=True)
        self.health.register("deliveries", self.dispatcher.check)
        for channel in channels:
            channel.register_check(self.health)
        for part in (
            gateway,
            self.mcp,
            self.sources,
            self.recall,
            self.heartbeat,
            self.pulses,
            self.phone,
            self.bridges,
            self.hearing,
        ):
            part.register_check(self.health)
        self.health.register("keyring", check_keyring, slow=True)

    @cached_property
    def conversation(self) -> "Conversation":
        from app.conversation.people_requests import PeopleRequests
        from app.conversation.planning import Planner
        from app.conversation.requests import Requests
        from app.conversation.turns import Conversation

        requests = Requests(self.tasks, self.answers, self.board, self.agenda, self.sources)
        planner = Planner(
            self.settings,
            self.registry,
            self.gateway,
            self.tasks,
            requests,
            self._remembering,
            [self.pulses.hear, PeopleRequests(self.people).hear, self.heartbeat.hear],
        )
        return Conversation(
            self.database,
            self.here,
            self.gateway,
            self.history,
            self.recall,
            planner,
            lambda: self._thinking.loop,
            self.work,
        )

    @cached_property
    def imports(self) -> "Imports":
        from app.transfer.imports import Imports

        return Imports(
            home=self.home,
            database=self.database,
            clock=self.clock,
            settings=self.settings,
            here=self.here,
            registry=self.registry,
        )

    @cached_property
    def exports(self) -> "Exports":
        from app.transfer.exports import Exports

        return Exports(
            home=self.home,
            database=self.database,
            clock=self.clock,
            settings=self.settings,
        )

    @cached_property
    def visitors(self) -> "Visitors":
        from app.conversation.visitors import Visitors

        return Visitors(self.database, self.clock, [*self._task_tools.tools, *self._remembering.tools()])

    @cached_property
    def _task_tools(self) -> "TaskTools":
        from app.conversation.tools.tasks import TaskTools

        return TaskTools(self.here, self.registry, self.tasks, self.board, self.runner)

    @cached_property
    def _remembering(self) -> "Remembering":
        from app.conversation.remembering import Remembering

        return Remembering(self.memories, self.recall)

    @cached_property
    def _thinking(self) -> "_Thinking":
        from app.conversation.composing import Composer
        from app.conversation.jobs import Jobs
        from app.conversation.loop import Loop
        from app.conversation.resuming import Resuming
        from app.conversation.tools.sources import SourceTools
        from app.conversation.tools.toolbox import Toolbox

        database, clock, gateway = self.database, self.clock, self.gateway
        sources = SourceTools(self.settings, self.here, gateway, self.sources)
        tools = Toolbox(self.settings, self._task_tools, sources, self._remembering, self.mcp, self.bridges).offered
        _ = self.moods.keeping  # Loaded now, and not ahead of the first token.
        sections = (self.growth.for_prompt, self.moods.for_prompt)
        composer = Composer(database, self.here, gateway, self._remembering, tools, sections)
        loop = Loop(database, clock, self.events, gateway, composer, self.work)
        jobs = Jobs(database, clock, self.settings, gateway, loop)
        resuming = Resuming(database, clock, loop, jobs, tools, lambda change: self.conversation.approved(change))
        return _Thinking(loop, jobs, resuming)

    async def start(self) -> None:
        await self.start_firing()
        self.start_features()

    async def start_firing(self) -> None:
        """From here on tasks fire. The caller holds the home's lock."""
        self.settings.refresh()
        self._stop_watching = self.clock.watch(self.settings.refresh)
        await self.registry.load()
        self.dispatcher.listen()
        self.events.subscribe(Replaced, lambda _: self.start_features())
        self.events.subscribe(SettingsChanged, self._follow_model)
        self.runner.start()
        self.runner.turns.spawn(self.backups.schedule_daily())
        # What was missed comes before the rest of the start, unless there is a flood of it or the database is locked.
        with suppress(TimeoutError):
            await asyncio.wait_for(self.runner.turns.finished(), FIRST_TURN_SECONDS)

    def start_features(self) -> None:
        """Again after a restore, so each must bear being started twice."""
        for feature in (
            self.history,
            self.approvals,
            self.sources,
            self.recall,
            self.memories,
            self.heartbeat,
            self.growth,
            self.triggers,
            self.people,
            self.packs,
            self.pulses,
            self.phone,
            self.handing,
            self.bridges,
        ):
            self.work.spawn(feature.start())

    def _follow_model(self, change: SettingsChanged) -> None:
        if change.before.model != change.after.model:
            self.work.spawn(self.runner.hurry_prompts())

    async def settled(self) -> None:
        """Waits until nothing is under way."""
        groups = (self.runner.turns, self.runner.actions, self._ahead.work, self.work, self.dispatcher.work)
        while any(group.busy for group in groups):
            await asyncio.gather(*(group.finished() for group in groups))

    async def stop(self) -> None:
        self._stop_watching()
        await self.pulses.close()
        await self.runner.stop(seconds=SCRIPTS_DRAIN_SECONDS)
        await self.work.drain(seconds=FEATURES_DRAIN_SECONDS)
        for part in (self.bridges, self.hearing, self.memories, self.sources, self.recall, self.mcp, self.gateway):
            await part.close()
        await self.dispatcher.close(seconds=DELIVERIES_DRAIN_SECONDS)
        await self.phone.close()
        await self.voices.close()
        self.clock.stop()
        await self.database.close()
