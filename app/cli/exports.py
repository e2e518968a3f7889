"""`kith export`."""

import json
import os
import shlex
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator

from app.base.errors import BadInput
from app.base.text import counted, one_line
from app.cli.imports import showing_progress
from app.cli.session import Json, Session
from app.transfer.report import in_numbers


def export(session: Session, given: Namespace) -> None:
    if not given.folder:
        raise BadInput("The path is empty.", "Name a new folder, such as ~/kith-export.")
    # The engine may have been started in another folder.
    path = os.path.abspath(os.path.expanduser(given.folder))  # noqa: PTH100, PTH111
    with showing_progress() as tell:
        exported = session.follow("export", tell, path=path)
    session.show(json.dumps(exported, ensure_ascii=False), _in_words)


def _in_words(exported: Json) -> Iterator[str]:
    yield f"Exported {in_numbers(Counter(exported['counts']).elements()) or 'an empty home'}."
    yield f"It is in {exported['folder']}, as {counted(exported['files'], 'file')} that only you can read."
    for each in exported["left_out"]:
        yield f"Left out: {one_line(each['name'])}. {each['reason']}"
    yield f"Keys, passwords and accounts stay here. To move in elsewhere: kith import {shlex.quote(exported['folder'])}"
