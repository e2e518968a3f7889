"""The assistants, their voices, and keys."""

from app.cli.commands.parts import DA, LIMIT, Command, count, given

_NAME = given("name", "the assistant's name", metavar="NAME")
_SECRET = given("name", "such as elevenlabs", metavar="NAME")
_VOICE = given("voice", "as `kith voice list` names it", metavar="VOICE")
_IDENTITY = (
    Command(
        "show",
        "identity.show",
        "Show the identity",
        (
            DA,
            given(
                "--format",
                "markdown (the default), yaml or prompt",
                choices=("markdown", "yaml", "prompt"),
                default="markdown",
                metavar="F",
            ),
            given("--revision", "as it was then", type=count, metavar="N"),
        ),
    ),
    Command(
        "edit",
        "identity.edit",
        "Edit the identity as YAML in your editor",
        (DA, given("--from", "save this file instead; - reads standard input", dest="file", metavar="FILE")),
    ),
    Command("history", "identity.history", "List the revisions, newest first", (DA, LIMIT)),
    Command(
        "diff",
        "identity.diff",
        "Compare two revisions",
        (
            given("before", "a revision", type=count, metavar="N"),
            given("after", "another (default: the latest)", type=count, nargs="?", metavar="M"),
            DA,
        ),
    ),
    Command(
        "revert",
        "identity.revert",
        "Bring a revision back, as a new one",
        (given("revision", "its number", type=count, metavar="N"), DA),
    ),
)
_ASSISTANTS = (
    Command("list", "assistants.list_", "List the assistants", (LIMIT,)),
    Command(
        "add",
        "assistants.add",
        "Add an assistant",
        (
            _NAME,
            given("--role", "primary, worker or specialist", metavar="ROLE"),
            given("--preset", "efficient, friendly, creative or mentor", metavar="P"),
        ),
    ),
    Command("primary", "assistants.primary", "Make it the one that you see and hear", (_NAME,)),
    Command("enable", "assistants.enable", "Enable it", (_NAME,)),
    Command("disable", "assistants.enable", "Disable it", (_NAME,)),
    Command(
        "role",
        "assistants.role",
        "Make it a worker or a specialist",
        (_NAME, given("role", "worker or specialist", metavar="ROLE")),
    ),
    Command(
        "channels",
        "assistants.channels",
        "Set its channels",
        (_NAME, given("channels", "background, and voice if it may speak", nargs="+", metavar="CHANNELS")),
    ),
    Command("remove", "assistants.remove", "Delete it and its revisions, for good", (_NAME,)),
)
_VOICES = (
    Command(
        "list",
        "voice.list_",
        "List the voices",
        (given("--provider", "elevenlabs, piper or system (default: the last two)", metavar="P"), LIMIT),
    ),
    Command("download", "voice.download", "Download a Piper voice", (_VOICE,)),
    Command("play", "voice.play", "Play a sample of a voice", (_VOICE,)),
    Command("devices", "voice.devices", "List the output devices", (LIMIT,)),
    Command("stop", "voice.stop", "Stop what is being said"),
)
_SECRETS = (
    Command("set", "secret.set_", "Store a key in the keyring, from a prompt or standard input", (_SECRET,)),
    Command("list", "secret.list_", "List the keys that Kith has, and where each comes from", (LIMIT,)),
    Command("test", "secret.test", "Try a key with its service", (_SECRET,)),
    Command("remove", "secret.remove", "Take a key out of the keyring", (_SECRET,)),
)
COMMANDS = (
    Command(
        "interview",
        "interview.interview",
        "Name your assistant and shape its character",
        (
            given(
                "--depth",
                "quick (the default), standard or deep",
                choices=("quick", "standard", "deep"),
                default="quick",
                metavar="D",
            ),
            given("--update", "start from today's answers", action="store_true"),
            given("--answers", "take them from JSON or YAML; - reads standard input", metavar="FILE"),
            DA,
        ),
    ),
    Command("identity", "", "Show and change an assistant's identity", commands=_IDENTITY),
    Command("da", "", "Manage the assistants", commands=_ASSISTANTS),
    Command("voice", "", "List, download and try voices", commands=_VOICES),
    Command("secret", "", "Manage keys", commands=_SECRETS),
)
