"""`kith cost`."""

import json
from argparse import Namespace

from app.base.text import counted
from app.cli.session import Json, Session
from app.cli.table import table
from app.llm.wording import dollars


def cost(session: Session, given: Namespace) -> None:
    keys = (given.by,) if given.by else ("day", "purpose", "assistant")
    period = "today" if given.days == 1 else f"in the last {counted(given.days, 'day')}"

    def cells(spend: Json) -> list[str]:
        ended = "".join(f", {spend[how]:,} {how}" for how in ("failed", "cancelled") if spend[how])
        figures = (f"{spend['input_tokens']:,}", f"{spend['output_tokens']:,}", dollars(spend["cost"]))
        return [*(spend[key] or "-" for key in keys), f"{spend['calls']:,}{ended}", *figures]

    def in_words(found: list[Json]) -> list[str]:
        heading = (*(key.upper() for key in keys), "CALLS", "TOKENS IN", "TOKENS OUT", "COST")
        lines = table(heading, [cells(each) for each in found], empty=f"No model was called {period}.")
        today = json.loads(session.call("cost.today"))
        refused = " It has refused a call." if today["reached"] else ""
        total = f" These rows: {dollars(sum(each['cost'] for each in found))}." if len(found) > 1 else ""
        return [
            *lines,
            "",
            f"Today: {dollars(today['spent'])} of a budget of {dollars(today['budget'])}.{refused}{total}",
        ]

    session.show(session.call("cost", days=given.days, by=given.by, da=given.da, limit=given.limit), in_words)
