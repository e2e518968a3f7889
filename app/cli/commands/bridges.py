"""Chat apps, and running on a server."""

from app.cli.commands.parts import LIMIT, Command, given

_APP = given("app", "telegram or matrix", type=str.lower, choices=("telegram", "matrix"), metavar="APP")
_SERVER = given("--server", "the server's address (Matrix: by default, the end of --user)", default="", metavar="URL")
_USER = "Kith's own Matrix account, such as @kith:example.org"

COMMANDS: tuple[Command, ...] = (
    Command(
        "chat-apps",
        "",
        "Talk with Kith through Telegram or Matrix",
        commands=(
            Command("list", "bridges.list_", "Show how each chat app stands", (LIMIT,)),
            Command(
                "add",
                "bridges.add",
                "Test a token, which is asked for or read from standard input, save it, and show a pairing code",
                (_APP, _SERVER, given("--user", f"{_USER}; takes its password in place of a token", default="")),
            ),
            Command("pair", "bridges.pair", "Show a new one-time code. Whoever sends it becomes the owner", (_APP,)),
            Command("test", "bridges.test", "Check the connection, and send the owner a message", (_APP,)),
            Command("remove", "bridges.remove", "Disconnect, and forget the token and the owner", (_APP,)),
            Command(
                "token",
                "bridges.token",
                "Sign in to Matrix and print the access token, for a machine with no keyring",
                (given("user", _USER, metavar="USER"), _SERVER),
            ),
        ),
    ),
    Command(
        "unit",
        "unit.unit",
        "Print a systemd user unit that runs `kith serve`",
        (given("--install", "write it to the user's systemd folder", action="store_true"),),
    ),
)
