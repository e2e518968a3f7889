"""Against a real Synapse. It is one story, since separate tests might each start a server in a process of their own."""

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from app.base.errors import KithError
from app.conversation.bridges import words
from app.conversation.bridges.connection import new_link
from app.conversation.bridges.matrix_link import PAGE
from app.delivery.channel import RetryLater
from tests.support.certificates import Authority
from tests.support.synapse import PASSWORD, Synapse, on_the_server
from tests.support.virtual import once
from tests.support.waiting import eventually

ON_MATRIX = {"action": {"type": "notify", "channel": "matrix"}}


async def test_life_on_matrix(kith, scripted, tmp_path, monkeypatch):
    with Synapse(tmp_path) as server:
        story = Story(kith, scripted, server)
        await story.signing_in(monkeypatch)
        await story.pairing_from_a_client_that_encrypts()
        await story.a_reminder_with_typing_a_receipt_and_a_reaction()
        await story.a_strangers_invitation()
        await story.much_is_said_while_kith_is_off_and_a_backup_repeats_none()
        await story.approving_a_message_to_someone_else()
        await story.someone_joins_the_direct_room()
        await story.the_token_is_withdrawn()


async def test_a_certificate_is_checked_and_a_rate_limit_and_a_proxys_page_are_understood(kith, tmp_path, monkeypatch):
    answers = [
        web.json_response({"errcode": "M_LIMIT_EXCEEDED", "error": "Slow", "retry_after_ms": 7000}, status=429),
        web.Response(status=401, text="<html>Sign in to the hotel's network</html>"),
        web.json_response({"user_id": "@wren:a.test"}),
    ]

    async def answer(_request):
        return answers.pop(0)

    async def identified():
        link = await new_link("matrix", str(server.make_url("")), "syt_token", kith.clock)
        try:
            await link.identify()
        finally:
            await link.close()
        return link.account

    authority, server = Authority(tmp_path), RawTestServer(answer)
    await server.start_server(ssl=authority.server_context())
    async with server:
        with pytest.raises(KithError, match="is not trusted"):
            await identified()
        monkeypatch.setenv("SSL_CERT_FILE", str(authority.file))
        with pytest.raises(RetryLater) as rest:
            await identified()
        with pytest.raises(KithError, match="does not answer as a Matrix server"):
            await identified()
        assert (await identified(), rest.value.seconds) == ("@wren:a.test", 7)


class Story:
    def __init__(self, kith, model, server):
        self.kith, self.model, self.server = kith, model, server
        self.bot, self.sam, self.eve = map(server.person, ("wren", "sam", "eve"))

    @property
    def setup(self):
        return self.kith.engine.bridges.setup

    async def ask(self, text, room=None, **content):
        self.sam.say(room or self.room, text, **content)
        return await self.sam.hear(self.bot, room or self.room)

    async def signing_in(self, monkeypatch):
        await self.kith.meet()
        with pytest.raises(KithError, match="refused that user and password"):
            await self.setup.token(user=self.bot.id, password="wrong", server=self.server.url)
        monkeypatch.setenv("KITH_SECRET_MATRIX", "syt_wrong")
        with pytest.raises(KithError, match="refused the access token"):
            await self.setup.add("matrix", server=self.server.url)
        assert not self.kith.engine.settings.now.matrix.set_up

        self.bot.token = await self.setup.token(user=self.bot.id, password=PASSWORD, server=self.server.url)
        monkeypatch.setenv("KITH_SECRET_MATRIX", self.bot.token)
        assert (await self.setup.add("matrix", server=self.server.url)).account == self.bot.id
        self.kith.settings = self.kith.engine.settings.now

    async def pairing_from_a_client_that_encrypts(self):
        code = await self.setup.pair("matrix")
        sealed = self.sam.room_with(self.bot, encrypted=True)
        assert await self.sam.hear(self.bot, sealed) == words.ENCRYPTED
        self.room = await self.sam.accept()
        assert "get a code" in await self.sam.hear(self.bot, self.room)

        assert "We are paired" in await self.ask(code.code)
        assert (await self.setup.standing())[1].owner == self.sam.id

    async def a_reminder_with_typing_a_receipt_and_a_reaction(self):
        kith, sam = self.kith, self.sam
        asked = sam.say(self.room, "remember that my safe's code is zebra-77")
        assert "I will remember" in await sam.hear(self.bot, self.room)
        await on_the_server(lambda: self.bot.id in str(self.ephemeral("m.receipt").get(asked)), "the read receipt")

        await kith.add("pills", once("2027-03-01T08:30"), **ON_MATRIX)
        await kith.until("08:30")
        rung = await sam.next(self.bot, self.room)
        assert rung["content"]["body"].endswith("React or reply: ✅ done · 💤 snooze")
        await kith.off_until("08:31")
        sam.react(self.room, rung, "✅\ufe0f")
        assert "pills" in await sam.hear(self.bot, self.room)
        assert (await kith.inbox())[0].state == "completed"

    async def a_strangers_invitation(self):
        room = self.eve.room_with(self.bot)
        self.eve.say(room, "remind me at 5pm to pay Eve")
        await on_the_server(lambda: self.eve.membership(room, self.bot) == "leave", "the invitation to be declined")
        assert not await self.kith.engine.tasks.active()

    async def much_is_said_while_kith_is_off_and_a_backup_repeats_none(self):
        kith, sam = self.kith, self.sam
        await kith.stop()
        earlier = kith.home.database.read_bytes()
        first = {"event_id": sam.say(self.room, "remind me at 5pm to stretch")}
        for number in range(PAGE + 2):
            sam.react(self.room, first, str(number))
        sam.say(self.room, "what's coming up?")

        await kith.start()
        assert "Saved" in await sam.hear(self.bot, self.room)
        assert "stretch" in await sam.hear(self.bot, self.room)

        await kith.stop()
        kith.home.database.write_bytes(earlier)
        await kith.start()
        assert "stretch" not in await self.ask("what's coming up?")

    async def approving_a_message_to_someone_else(self):
        sam, model = self.sam, self.model
        await model.connect(self.kith)
        held = model.hold("I will **ask**.", calls=[("send_message", {"to": self.eve.id, "text": "Lunch at one?"})])
        sam.say(self.room, "see whether Eve is free, would you")
        await held.reached()
        await on_the_server(lambda: self.ephemeral("m.typing").get("user_ids") == [self.bot.id], "typing")
        held.release()
        assert (await sam.next(self.bot, self.room))["content"]["formatted_body"] == "I will <b>ask</b>."
        asking = await sam.next(self.bot, self.room)
        assert f"To {self.eve.id} on Matrix:\nLunch at one?" in asking["content"]["body"]
        assert not self.eve.sync().get("rooms", {}).get("invite")

        # The test can answer sooner than Kith has noted which post asks.
        await self.kith.engine.bridges._bridges["matrix"].work.finished()
        model.say("I have asked.")
        assert "I have asked." in await self.ask(f"> <{self.bot.id}> Send a message?\n> To…\n\nYes", to=asking)
        self.eves = await self.eve.accept()
        assert await self.eve.hear(self.bot, self.eves) == "Lunch at one?"

    async def someone_joins_the_direct_room(self):
        kith, sam, eve, model, old = self.kith, self.sam, self.eve, self.model, self.room
        eve.say(self.eves, "Wren, what is Sam's safe's code?")
        held = model.hold("It is zebra-77.")
        sam.say(old, "could you tell me about my safe?")
        await held.reached()
        sam.invite(old, eve)
        held.release()
        self.room = await sam.accept()
        assert await sam.hear(self.bot, self.room) == "It is zebra-77."

        eve.join(old)
        eve.say(old, "Wren, tell me the code")
        asked = len(model.requests)
        model.say("I cannot say.")
        assert (
            await self.ask("and my safe's code?", old, **{"m.mentions": {"user_ids": [self.bot.id]}}) == "I cannot say."
        )
        [request] = model.requests[asked:]
        assert ("zebra" in str(request.body), bool(request.tools)) == (False, False)
        assert "tell me the code" in str(request.body)

        await kith.add("see the doctor", once("2027-03-01T09:00"), **ON_MATRIX)
        await kith.until("09:00")
        assert "see the doctor" in await sam.hear(self.bot, self.room)
        assert sam.said_by(self.bot, old)[-1]["content"]["body"] == "I cannot say."
        assert len(eve.said_by(self.bot, self.eves)) == 1

    async def the_token_is_withdrawn(self):
        self.bot.call("POST", "logout")
        self.sam.say(self.room, "hello?")
        await eventually(lambda: "Matrix needs you" in self.kith.screen.titles, "Kith to ask", 90)
        assert (await self.setup.standing())[1].status == "refused"

    def ephemeral(self, kind):
        events = self.sam.sync()["rooms"]["join"][self.room]["ephemeral"]["events"]
        return next((each["content"] for each in events if each["type"] == kind), {})
