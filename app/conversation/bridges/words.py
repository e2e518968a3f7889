"""What Kith says of itself in a chat app."""

HELP = (
    "Write to me as you would at your desk: “remind me at 5pm to stretch”, “what's coming up?”, “remember that …”.\n"
    "{mark}approvals shows what waits for your leave\n"
    "{mark}new begins a new conversation\n"
    "{mark}stop ends a reply, and {mark}retry tries a failed one again"
)
PAIRED = "We are paired, and from now on I listen to you alone."
WRONG_CODE = "That is not the code."
NEEDS_CODE = (
    "I listen only to my owner. If that is you, get a code in Kith's Settings, under Phone, or from "
    "`kith chat-apps pair {app}`, and send it here."
)
ENCRYPTED = (
    "This room is encrypted, and I cannot read encrypted messages, so nothing said here reaches me. "
    "I talk in rooms without encryption."
)
PLAIN_ROOM = "I cannot read the encrypted room. This one works: write to me here."
JOINED = "Hello. In this room I answer only the person I work for, when they mention me, and I use nothing private."
IN_PRIVATE = "That is private, so I answer it in our own chat."
NO_MODEL_HERE = "In a shared room I use nothing private, and with no model connected that leaves me nothing to say."
PRIVATE_REQUEST = "A private task waits for your approval. It is shown only on the machine where I run."
CANNOT_NOW = "I cannot answer just now."
CUT_OFF = (
    "I was stopped in the middle of {what}, and have not run it again. Ask “what's coming up?” to see whether it was "
    "saved, and send it again if not."
)
UNREADABLE = {
    "attachment": "I can read only text here.",
    "edited": "I do not follow edits, so nothing was changed. Send it as a new message.",
    "forwarded": "Those are someone else's words, so I did nothing with them. Tell me in your own what you want.",
}


def help_for(app: str) -> str:
    """Matrix's clients keep the slash for their own commands."""
    return HELP.format(mark=mark_of(app))


def mark_of(app: str) -> str:
    return "!" if app == "matrix" else "/"
