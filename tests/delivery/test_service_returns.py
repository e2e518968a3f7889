"""The back-off is not waited out once the real notification service is there. The virtual clock never moves."""

from app.delivery.channels.notification import NotificationChannel
from tests.support.served import Notifications
from tests.support.virtual import VirtualKith, once
from tests.support.waiting import eventually


async def test_a_reminder_appears_the_moment_the_service_does(desktop, tmp_path, monkeypatch):
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", desktop.env["DBUS_SESSION_BUS_ADDRESS"])
    screen = Notifications(desktop)
    screen.stop_service()
    async with VirtualKith(tmp_path, channels=[NotificationChannel()]) as kith:
        await kith.engine.dispatcher.warm_up()
        await kith.add("tea", once("2027-03-01T08:00"))
        [message] = await kith.inbox()
        assert message.deliveries[0].status == "failed"

        screen.start_service()
        await eventually(screen.count, "the notification")
        [message] = await kith.inbox()
        assert message.deliveries[0].status == "delivered"
