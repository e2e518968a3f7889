"""The language model, and what it has cost."""

from app.cli.commands.parts import LIMIT, Command, count, given

_CONNECT = (
    given(
        "kind",
        "anthropic, openai, ollama, llama.cpp or other; with none, Kith asks",
        choices=("anthropic", "openai", "ollama", "llama.cpp", "other"),
        type=str.lower,
        nargs="?",
        metavar="KIND",
    ),
    given("--url", "the server, if not the usual one", metavar="URL"),
    given("--smart", "the model for conversation", metavar="MODEL"),
    given("--fast", "the model for small jobs", metavar="MODEL"),
    given(
        "--price",
        "dollars for a million tokens; may be repeated",
        nargs=3,
        action="append",
        metavar=("MODEL", "IN", "OUT"),
    ),
    given("--ask-key", "type the key, or read it from standard input", action="store_true"),
)
COMMANDS = (
    Command(
        "model",
        "",
        "See, test and connect the language model",
        commands=(
            Command("show", "model.show", "Show what is connected, and its prices"),
            Command("list", "model.list_", "List the server's models", (LIMIT,)),
            Command("test", "model.test", "Ask the connected models for a word"),
            Command("connect", "model.connect", "Test a model and, if it answers, use it", _CONNECT),
            Command("disconnect", "model.disconnect", "Use no model"),
        ),
    ),
    Command(
        "cost",
        "cost.cost",
        "Show what the model has cost, by day and purpose",
        (
            given("--days", "the last N days (default: 30)", type=count, default=30, metavar="N"),
            given(
                "--by",
                "sum by day, purpose, assistant or model alone",
                choices=("day", "purpose", "assistant", "model"),
                metavar="WHAT",
            ),
            given("--da", "only this assistant's calls", metavar="NAME"),
            LIMIT,
        ),
    ),
)
