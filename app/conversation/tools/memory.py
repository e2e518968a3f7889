"""The tools that remember and recall."""

from dataclasses import replace

from app.autonomy.action import Action
from app.base.errors import BadInput
from app.base.text import one_line
from app.base.zones import wall
from app.conversation.prompt_memory import LONGEST_QUERY, is_primary
from app.conversation.tools.tool import Intent, Result, Scene, Tool, tool
from app.memory.keeping import drafted
from app.memory.memories import Memories
from app.memory.recall.hit import Hit

OFF_THE_RECORD = "This conversation is off the record, so nothing is remembered until a new one begins."
MOST_HITS, HIT_WIDTH = 8, 600


def memory_tools(memories: Memories) -> list[Tool]:
    parts = memories.parts

    async def remember(scene: Scene, *, text: str) -> Intent:
        """Keep one lasting fact, in the user's voice."""
        if scene.off_record:
            raise BadInput(OFF_THE_RECORD)
        draft = drafted(text, "approved" if scene.outside else "noted", scene.at, said=scene.said)
        own = None if await is_primary(parts, scene) else scene.assistant_id
        draft = replace(draft, conversation_id=scene.conversation_id or None, assistant_id=own)

        async def perform() -> Result:
            placed = await memories.keeping.keep(draft)
            said = "Known already." if placed.known else "Remembered."
            return Result(said + " It replaces an older one." * bool(placed.replaced), memory_ids=(placed.memory.id,))

        return Intent(Action("remember", "Remember", draft.text, ("log_learning",), guarded=True), perform)

    async def recall(scene: Scene, *, query: str) -> Intent:
        """Search memories and past conversations."""

        async def perform() -> Result:
            hits = await parts.recall.search(
                query[:LONGEST_QUERY], limit=MOST_HITS + 1, assistant_id=scene.assistant_id
            )
            # The question that led here is the best match for itself.
            hits = [hit for hit in hits if (hit.conversation_id, hit.text) != (scene.conversation_id, scene.said)]
            hits = hits[:MOST_HITS]
            return Result(
                "\n".join(map(worded, hits)) or "Nothing was found.",
                outside=any(hit.outside for hit in hits),
                memory_ids=tuple(hit.id for hit in hits),
            )

        return Intent(Action("recall", "Search memory", one_line(query, width=200), ("routine_checks",)), perform)

    def worded(hit: Hit) -> str:
        day = wall(hit.at, parts.here.context().zone).date()
        return f"{day} {one_line(hit.speaker or 'memory', width=40)}: {one_line(hit.text, width=HIT_WIDTH)}"

    return [tool(remember), tool(recall)]
