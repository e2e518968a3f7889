"""Why a source could not be read. No error repeats an address, which may hold a token."""

from app.base.errors import KithError


class Refused(KithError):
    """The password or the sign-in is missing or wrong, so trying again would only risk a locked account."""


class Busy(KithError):
    """The server asks to be left alone for so many seconds."""

    seconds = 0


class NotACalendar(KithError):
    """Something was there, and it was something else."""
