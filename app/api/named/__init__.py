"""The name of each call, and the way from the engine to the method that it stands for."""

from app.api.named import assistant, growth, heartbeat, memory, model, mood, recall, sources, talk, tasks, tools

CALLS = {
    name: path
    for group in (tasks, talk, model, tools, memory, recall, sources, heartbeat, growth, mood, assistant)
    for name, path in group.CALLS.items()
}
