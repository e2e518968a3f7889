"""A real model behind a real server."""

import asyncio
from typing import Literal

import pytest
from pydantic import BaseModel

from app.llm.errors import TooLong
from app.llm.request import Said
from tests.llm.asking import WEATHER, asking
from tests.support.llama import CONTEXT, llama  # noqa: F401


class Mood(BaseModel):
    mood: Literal["glad", "sad"]


async def test_a_conversation_with_a_real_model_from_a_cold_start(kith, llama):  # noqa: F811
    """One test, so that one worker starts the server."""
    gateway, deltas = kith.engine.gateway, []

    [tested] = await gateway.setup.connect({"provider": "openai", "base_url": llama.root})
    assert (tested.context, tested.tools, "SmolLM2" in tested.model, gateway.hosted) == (CONTEXT, False, True, False)

    earlier = Said("user", "My dog is called Biscuit."), Said("assistant", "That is a lovely name.")
    answer = await gateway.complete(
        asking("What is my dog called?", *earlier, tools=(WEATHER,), max_output=24), deltas.append
    )
    assert ("Biscuit" in answer.text, len(deltas) > 1, answer.cost) == (True, True, 0)

    mood, _ = await gateway.structured(asking("I won a prize!", max_output=48), Mood)
    assert mood.mood in ("glad", "sad")

    with pytest.raises(TooLong):
        await gateway.complete(asking("many words " * CONTEXT))

    call = asyncio.create_task(gateway.complete(asking("Tell a long story."), lambda _: call.cancel()))
    await asyncio.wait([call])

    assert "Paris" in await kith.ask("What is the capital of France?")
    [spend] = await gateway.costs.listed(by="day")
    assert (spend.calls, spend.failed, spend.cancelled, spend.cost) == (6, 1, 1, 0)
