"""The errors that reach a user. Each says what is wrong and, where there is one, what to do about it."""


class KithError(Exception):
    """Something could not be done."""

    def __init__(self, title: str, remedy: str = "") -> None:
        super().__init__(title, remedy)
        self.title = title
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.title} {self.remedy}".strip()


class BadInput(KithError):
    """The request itself is at fault, and nothing was changed."""


class NotFound(BadInput):
    """The request names something that does not exist."""


class Unavailable(KithError):
    """This machine lacks what the request needs, such as a sound device or a display."""
