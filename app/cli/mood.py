"""`kith mood`."""

from argparse import Namespace

from app.cli.session import Json, Session


def show(session: Session, given: Namespace) -> None:
    session.show(session.call("mood", da=given.da), _in_words)


def reset(session: Session, given: Namespace) -> None:
    session.show(session.call("mood.reset", da=given.da), _in_words)


def _in_words(rapport: Json) -> list[str]:
    lines = {
        "Mood": f"{rapport['mood']}: {rapport['manner']}",
        **{name.capitalize(): f"{rapport[name]} of 100" for name in ("energy", "familiarity", "trust")},
        "Shared topics": ", ".join(rapport["shared_topics"]) or "none yet",
        "Inside jokes": ", ".join(rapport["inside_jokes"]) or "none yet",
    }
    off = ["`enabled` is false under [da], so none of this moves or reaches a model."] * (not rapport["prompt"])
    return [*(f"{name:<15}{words}" for name, words in lines.items()), *off]
