"""Work is counted in SQLite's own instructions, which no load on the machine can change."""

from app.base import database
from tests.support.virtual import VirtualKith, cron, once


async def instructions(folder, monkeypatch, *, tasks):
    """For a start, a new reminder, its ring, its answer and the tray's glance, beside that many used tasks."""

    def counting(path, **options):
        connection = connect(path, **options)
        connection.set_progress_handler(lambda: count.append(1), 1)
        return connection

    connect, count = database.connect, []
    async with VirtualKith(folder) as kith:
        await kith.engine.tasks.add([{"description": "old", "schedule": cron("0 7 * * *")}] * tasks)
        await kith.until("07:00")
        for task in await kith.engine.tasks.active():
            await kith.engine.answers.done(task.id)
        with monkeypatch.context() as counted:
            counted.setattr(database, "connect", counting)
            await kith.off_until("07:10")
            await kith.add("tea", once("2027-03-02T07:30"))
            await kith.until("07:30")
            await kith.press("Done")
            await kith.engine.board.glance()
    return len(count)


async def test_firing_a_reminder_takes_no_more_work_beside_many_tasks(tmp_path, monkeypatch):
    few = await instructions(tmp_path / "few", monkeypatch, tasks=5)
    many = await instructions(tmp_path / "many", monkeypatch, tasks=300)

    assert 0 < many < few * 1.1
