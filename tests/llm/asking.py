from app.llm.request import Request, Said, ToolSpec

WEATHER = ToolSpec("weather", "Looks up the weather.", {"type": "object", "properties": {"town": {"type": "string"}}})


def asking(text="Hello", *earlier, purpose="chat", system="You are Wren.", **details):
    return Request(purpose, system, (*earlier, Said("user", text)), **details)
