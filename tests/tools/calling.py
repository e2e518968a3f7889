"""Calling a tool as the conversation does, without the gate."""

from datetime import UTC, datetime

from app.conversation.tools.tool import Scene


async def intend(tools, name, /, *, given=(), **arguments):
    scene = Scene("conversation", datetime(2027, 3, 1, tzinfo=UTC), "", addresses=frozenset(given))
    return await next(each for each in tools if each.spec.name == name).intend(scene, arguments)


async def perform(tools, name, /, **arguments):
    return await (await intend(tools, name, **arguments)).perform()
