"""How many tokens a prompt has, without a provider's own tokeniser. It errs on the high side."""

import json

from app.llm.request import Request, Said

BYTES_IN_A_TOKEN = 3
AROUND_A_MESSAGE = 5


def tokens_in(text: str) -> int:
    return -(-len(text.encode(errors="replace")) // BYTES_IN_A_TOKEN)


def tokens_of_message(said: Said) -> int:
    parts = (said.text, *(call.name + call.arguments for call in said.calls), *(each.text for each in said.results))
    return sum(tokens_in(part) + AROUND_A_MESSAGE for part in parts)


def tokens_of(request: Request) -> int:
    tools = (tool.name + tool.description + json.dumps(tool.parameters) for tool in request.tools)
    fixed = sum(map(tokens_in, (request.system, request.situation, *tools)))
    return fixed + sum(map(tokens_of_message, request.messages))
