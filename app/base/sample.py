"""The mark of a home that `kith demo` made."""

from app.base.home import Home, write_private

MARK = "SAMPLE.txt"
WORDS = "This is a sample home, made by `kith demo`. Its user is made up. Delete the folder when you are done.\n"


def is_sample(home: Home) -> bool:
    return (home.data / MARK).is_file()


def mark(home: Home) -> None:
    write_private(home.data / MARK, WORDS)
