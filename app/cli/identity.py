"""`identity`: showing, editing, comparing and reverting."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from argparse import Namespace
from pathlib import Path

from app.base.documents import MAX_BYTES, as_yaml, read_document
from app.base.errors import KithError
from app.base.text import read_file
from app.base.validation import BadField
from app.cli.prompts import confirmed
from app.cli.session import Json, Session, file_or_input
from app.cli.table import short_time
from app.identity.changes import difference_in_words
from app.identity.schema import identity_from
from app.identity.writing import as_markdown, as_prompt

HEADING = "# Save and close to apply. Kith keeps the values, and not your comments.\n"
_USUAL_EDITORS = {"win32": ["notepad"], "darwin": ["open", "-W", "-n", "-t"]}


def show(session: Session, given: Namespace) -> None:
    def in_words(data: Json) -> str:
        if given.format == "yaml":
            return as_yaml(data).rstrip()
        return (as_prompt if given.format == "prompt" else as_markdown)(identity_from(data)).rstrip()

    session.show(session.call("identity.show", da=given.da, revision=given.revision), in_words)


def history(session: Session, given: Namespace) -> None:
    def in_words(steps: list[Json]) -> list[str]:
        lines = []
        for step in steps:
            lines.append(f"{step['revision']}  {short_time(step['at'])}  {step['author']}: {step['reason']}")
            lines += [f"     {difference_in_words(**each)}" for each in step["changes"]]
        return lines

    session.show(session.call("identity.history", da=given.da, limit=given.limit), in_words)


def diff(session: Session, given: Namespace) -> None:
    found = session.call("identity.compare", before=given.before, after=given.after, da=given.da)
    session.show(found, lambda changes: [difference_in_words(**each) for each in changes] or "They are the same.")


def revert(session: Session, given: Namespace) -> None:
    reverted = session.call("identity.revert", revision=given.revision, da=given.da)
    session.show(reverted, lambda it: f"{it['core']['name']} is again as in revision {given.revision}.")


def edit(session: Session, given: Namespace) -> None:
    assistant = json.loads(session.call("da.get", da=given.da))
    before = json.loads(session.call("identity.show", da=assistant["id"], revision=assistant["revision"]))
    if given.file:
        saved = _save(session, assistant, *file_or_input(given.file, limit=MAX_BYTES))
    else:
        saved = _in_editor(session, assistant, HEADING + as_yaml(before))
    session.show(saved, lambda after: "Nothing was changed." if after == before else f"Saved {after['core']['name']}.")


def _in_editor(session: Session, assistant: Json, original: str) -> str:
    """The draft goes only once it is saved, or if it holds nothing new."""
    handle, name = tempfile.mkstemp(".yaml", f"{assistant['id']}-", session.home.data)
    with os.fdopen(handle, "w", encoding="utf-8") as file:
        file.write(original)
    draft = Path(name)
    while True:
        try:
            _run_editor(draft)
            saved = _save(session, assistant, read_file(draft, limit=MAX_BYTES), name)
        except KithError as error:
            if not draft.exists() or draft.read_bytes().replace(b"\r\n", b"\n") == original.encode():
                draft.unlink(missing_ok=True)
                raise
            if sys.stdin.isatty() and confirmed(f"{error}\nEdit it again?", usually=True):
                continue
            again = shlex.join(["kith", "identity", "edit", "--da", assistant["id"], "--from", name])
            raise type(error)(error.title, f"Your text is kept in that file. Mend it, then run: {again}") from None
        draft.unlink()
        return saved


def _save(session: Session, assistant: Json, text: str, name: str) -> str:
    document = read_document(text, name=name)
    try:
        identity = identity_from(document.data)
    except BadField as error:
        raise document.located(error) from None
    return session.call("identity.edit", identity=identity.data(), da=assistant["id"], based_on=assistant["revision"])


def _run_editor(draft: Path) -> None:
    remedy = "Name yours in the variable VISUAL or EDITOR."
    try:
        command = _editor()
        # With --json, standard output is for the result alone.
        status = subprocess.call([*command, str(draft)], stdout=None if sys.stdout.isatty() else 2)
    except (OSError, ValueError) as error:
        raise KithError(f"The editor cannot be started: {error}.", remedy) from None
    if status:
        raise KithError(f"The editor ended with status {status}, so nothing was saved.")


def _editor() -> list[str]:
    if named := (os.environ.get("VISUAL") or os.environ.get("EDITOR") or "").strip():
        return [part.strip('"') for part in shlex.split(named, posix=sys.platform != "win32")]
    return _USUAL_EDITORS.get(sys.platform) or [next(filter(shutil.which, ("editor", "nano")), "vi")]
