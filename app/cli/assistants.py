"""`da`: the registry of assistants."""

from argparse import Namespace

from app.cli.session import Json, Session
from app.cli.table import table


def list_(session: Session, given: Namespace) -> None:
    def in_words(assistants: list[Json]) -> list[str]:
        rows = [
            (
                each["name"],
                each["role"] + ("" if each["enabled"] else ", disabled"),
                each["voice"],
                ", ".join(each["channels"]),
            )
            for each in assistants
        ]
        return table(
            ("NAME", "ROLE", "VOICE", "CHANNELS"),
            rows,
            empty="There is no assistant yet. Meet yours with `kith interview`.",
        )

    session.show(session.call("da.list", limit=given.limit), in_words)


def add(session: Session, given: Namespace) -> None:
    role, preset = (value and value.lower() for value in (given.role, given.preset))
    session.show(session.call("da.add", name=given.name, role=role, preset=preset), _standing)


def primary(session: Session, given: Namespace) -> None:
    session.show(session.call("da.primary", da=given.name), _standing)


def enable(session: Session, given: Namespace) -> None:
    session.show(session.call("da.enable", da=given.name, on=given.verb == "enable"), _standing)


def role(session: Session, given: Namespace) -> None:
    session.show(session.call("da.role", da=given.name, role=given.role.lower()), _standing)


def channels(session: Session, given: Namespace) -> None:
    named = " ".join(given.channels).lower().replace(",", " ").split()
    session.show(session.call("da.channels", da=given.name, channels=named), _standing)


def remove(session: Session, given: Namespace) -> None:
    session.show(session.call("da.remove", da=given.name), lambda gone: f"Removed {gone['name']}.")


def _standing(assistant: Json) -> str:
    role = "the primary" if assistant["role"] == "primary" else f"a {assistant['role']}"
    state = f"on {', '.join(assistant['channels'])}" if assistant["enabled"] else "disabled"
    return f"{assistant['name']} is {role} ({state})."
