from datetime import timedelta

import pytest

from tests.support.simulation import WEIGHTS, Simulation


@pytest.mark.parametrize("seed", [1, 2])
async def test_a_year_of_random_use_rings_just_as_the_model_says(kith, seed):
    simulation = Simulation(kith, seed)
    await simulation.run(timedelta(days=366))

    assert set(simulation.steps) == set(WEIGHTS)
    assert {reminder.missed for reminder in simulation.model.inbox} == {True, False}
    assert len(simulation.model.inbox) > 200
