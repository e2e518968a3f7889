async def test_cancelling_one_day_of_an_anchor_keeps_the_repeat(kith):
    await kith.ask("every night before bed remind me to take metformin")
    await kith.ask("cancel metformin today")

    [task] = await kith.engine.tasks.active()
    assert f"{task.next_fire.astimezone(kith.engine.clock.zone()):%d %H:%M}" == "02 22:00"
