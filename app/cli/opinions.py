"""`kith opinions`."""

from argparse import Namespace

from app.cli.session import Json, Session, text_of
from app.cli.table import table


def list_(session: Session, given: Namespace) -> None:
    def in_words(opinions: list[Json]) -> list[str]:
        rows = [
            (
                each["id"],
                f"{each['confidence']:.0%}",
                each["source"] + ", archived" * each["archived"],
                each["topic"],
                each["belief"],
            )
            for each in opinions
        ]
        empty = "There are no opinions yet. They form week by week, or with `kith opinions add TOPIC BELIEF`."
        return table(("ID", "SURE", "SOURCE", "TOPIC", "BELIEF"), rows, empty=empty)

    session.show(session.call("opinions", da=given.da, archived=given.all, limit=given.limit), in_words)


def add(session: Session, given: Namespace) -> None:
    session.show(session.call("opinions.add", topic=given.topic, belief=text_of(given.belief), da=given.da), _in_words)


def judge(session: Session, given: Namespace) -> None:
    session.show(session.call(f"opinions.{given.verb}", opinion_id=given.id), _in_words)


def delete(session: Session, given: Namespace) -> None:
    deleted = session.call("opinions.delete", opinion_id=given.id)
    session.show(deleted, lambda event: [event["details"], f"`kith growth undo {event['id']}` brings it back."])


def _in_words(opinion: Json) -> str:
    return f"{opinion['topic']}: {opinion['belief']} ({opinion['confidence']:.0%} sure, id {opinion['id']})"
