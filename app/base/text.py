"""Text from outside: decoding it however it was saved, and keeping it from being anything but text."""

import codecs
import re
import unicodedata
from io import BufferedIOBase
from pathlib import Path

from app.base.errors import BadInput

MEGABYTE = 2**20
# UTF-32 comes first, because its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_UNPRINTABLE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_PASTED = (
    (r"^\s*```", "Remove the lines that start with ```."),
    (r"^\s*(?://|/\*|#)", "Remove the comment."),
    ("[\u201c\u201d\u2018\u2019]", 'Use straight quotes (") in place of curly ones.'),
    ("[\u00a0\u2009\u200b\u202f\u3000]", "The line holds a special space: type its spaces again."),
)


def read_file(path: Path, *, limit: int) -> str:
    try:
        with path.open("rb") as file:
            return read_stream(file, name=str(path), limit=limit)
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}.") from error


def read_stream(stream: BufferedIOBase, *, name: str, limit: int) -> str:
    data = stream.read(limit + 1)
    if len(data) > limit:
        raise BadInput(f"{name} is larger than the limit of {limit / MEGABYTE:g} MB.")
    return decoded(data)


def decoded(data: bytes) -> str:
    """Reads UTF-8, UTF-16, UTF-32 or Windows-1252, with any line ends."""
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").removesuffix("\x1a")


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if data[1:4:2] == b"\0\0":
        return "utf-16-le"
    return "utf-16-be" if data[0:3:2] == b"\0\0" else "utf-8"


def printable(text: str) -> str:
    """Without what a terminal would obey, or a database or message bus refuse, and with one spelling of an accent."""
    return unicodedata.normalize("NFC", _UNPRINTABLE.sub("", text))


def unmasked(text: str, *, kept: str = " \n\t") -> str:
    """Characters that take no room, pass for a space, or turn the rest round, could make a command read as another."""
    hidden = ("Cc", "Cf", "Cs", "Zl", "Zp", "Zs")
    return "".join(
        f"⟨U+{ord(each):04X}⟩" if each not in kept and unicodedata.category(each) in hidden else each for each in text
    )


def pasting_remedy(line: str) -> str:
    """For a line that does not parse, if it shows a trace of a word processor, a web page or a chat."""
    return next((remedy for trace, remedy in _PASTED if re.search(trace, line)), "")


def one_line(text: str, *, width: int | None = None) -> str:
    line = " ".join(printable(text).split())
    return line if width is None or len(line) <= width else line[: width - 1].rstrip() + "…"


def quoted(text: str) -> str:
    """The user's words inside a sentence of Kith's."""
    return f"“{one_line(text, width=80)}”"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
