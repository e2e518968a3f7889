"""Talking to a scripted model, and looking for words in a home's bytes."""

import subprocess
import sys

_SEARCH = """import sys, pathlib
for path in sorted(pathlib.Path(sys.argv[1]).rglob("*")):
    if path.is_file() and any(word.encode() in path.read_bytes().lower() for word in sys.argv[2:]):
        print(path.name)"""


def files_holding(home, *words):
    """In a process of its own, since closing a database's file would drop this one's locks on it."""
    command = [sys.executable, "-S", "-c", _SEARCH, str(home.data), *(word.lower() for word in words)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()


async def remembered(kith):
    """Oldest first."""
    await kith.engine.settled()
    return [memory.text for memory in reversed(await kith.engine.memories.keeping.listed())]


def findings(*memories, summary="A chat.", **more):
    facts = [each if isinstance(each, dict) else {"text": each} for each in memories]
    return {"summary": summary, "memories": facts, **more}


class Talk:
    def __init__(self, kith, model):
        self.kith, self.model = kith, model

    @property
    def memories(self):
        return self.kith.engine.memories

    @property
    def summaries(self):
        """What each call for a summary was given to read."""
        return [each.messages[-1].text for each in self.model.requests if each.schema]

    async def say(self, text, reply="I see.", **details):
        self.model.say(reply, **details)
        return await self.kith.ask(text)

    async def summarise(self, *memories, **more):
        self.model.say(findings(*memories, **more))
        [reviewed] = await self.memories.reviewing.summarise()
        return reviewed

    async def conversation(self):
        return await self.memories.past.show((await self.memories.past.listed())[0].id)

    async def lines(self):
        return [turn.text for turn in (await self.conversation()).turns]
