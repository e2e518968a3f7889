from datetime import timedelta


async def test_the_day_is_saved_and_moves_what_hangs_on_it(at):
    tasks = at.user.kith.engine.tasks
    repeat = (await tasks.remind("every night 30 minutes before bed remind me to read")).task
    await at.user.settle()
    await at.enter("Bedtime", "11pm")
    one_off = (await tasks.remind("remind me at bedtime to floss")).task

    assert at.settings.now.day.bedtime.hour == 23
    assert (await tasks.get(repeat.id)).next_fire - repeat.next_fire == timedelta(hours=1)
    assert f"{one_off.schedule.at:%H:%M}" == "23:00"


async def test_work_days_are_ticked_and_one_must_stay(at):
    for day in ("Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Sunday"):
        at.control(f"Work on {day}").click()
        await at.user.settle()

    assert at.saved["day"]["work_days"] == ["sun"]
    assert at.error("Work days") == "Keep at least one work day."
    assert at.control("Work on Sunday").isChecked()
