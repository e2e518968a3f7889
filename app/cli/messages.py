"""`inbox`, `notify`, `say`, and the switches that quiet Kith."""

from argparse import Namespace

from app.cli.session import Json, Session, text_of
from app.cli.table import short_time, table


def inbox(session: Session, given: Namespace) -> None:
    def in_words(messages: list[Json]) -> list[str]:
        rows = [
            (each["id"], short_time(each["due_at"]), _state(each), _routes(each), each["message"]) for each in messages
        ]
        return table(("ID", "DUE", "STATE", "DELIVERY", "MESSAGE"), rows, empty="Kith has said nothing yet.")

    session.show(session.call("inbox", limit=given.limit), in_words)


def notify(session: Session, given: Namespace) -> None:
    session.show(
        session.call("notify", text=text_of(given.text), da=given.da), lambda sent: f"In the inbox ({_routes(sent)})."
    )


def say(session: Session, given: Namespace) -> None:
    def in_words(message: Json) -> str:
        [speech] = message["deliveries"]
        if speech["status"] == "delivered":
            return f"Said. {speech['detail']}".strip()
        return speech["detail"] or "Not said, as speech is muted or paused. `kith status` shows which."

    session.show(session.call("say", text=text_of(given.text), da=given.da), in_words)


def pause(session: Session, given: Namespace) -> None:
    session.show(
        session.call("pause", text=text_of(given.text)), lambda quiet: f"{paused(quiet)} Reminders still appear."
    )


def resume(session: Session, given: Namespace) -> None:
    session.show(
        session.call("resume"), lambda quiet: "Resumed. Speech is still muted." if quiet["muted"] else "Resumed."
    )


def mute(session: Session, given: Namespace) -> None:
    muting = given.command == "mute"
    session.show(session.call("mute", on=muting), lambda _: "Speech is muted." if muting else "Speech is on.")


def paused(quiet: Json) -> str:
    return f"Paused until {short_time(quiet['paused_until']) if quiet['paused_until'] else '`kith resume`'}."


def _state(message: Json) -> str:
    return f"{message['state']}{', missed' if message['missed'] else ''}"


def _routes(message: Json) -> str:
    return ", ".join(f"{each['channel']}: {each['status']}" for each in message["deliveries"]) or "inbox only"
