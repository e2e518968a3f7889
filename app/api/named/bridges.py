"""Chat apps."""

CALLS = {
    "chat_apps": "bridges.setup.standing",
    **{
        f"chat_apps.{name}": f"bridges.setup.{name}" for name in ("add", "token", "reconnect", "pair", "test", "remove")
    },
}
