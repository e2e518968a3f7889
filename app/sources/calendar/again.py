"""Reading a calendar from its stored copy."""

from app.sources.calendar.rows import Read, View


def read_again(packed: bytes | None, view: View) -> Read:
    """For another stretch of time, another zone or other addresses. Runs in a child process."""
    from app.sources.calendar.reading import Copy

    return Copy.unpacked(packed).read(view, keep=False)
