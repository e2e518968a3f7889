"""Why a model gave no answer."""

from datetime import datetime

from app.base.errors import KithError


class ModelError(KithError):
    """Trying again will not help until the user has changed something."""


class NoModel(ModelError):
    """None is set up, or the one that is may not be used."""


class BadKey(ModelError):
    """The key is missing, or the server refused it."""


class Outage(ModelError):
    """The server is out of reach, overloaded or broke off. It may answer later."""


class TooLong(ModelError):
    """The prompt does not fit the model's context."""


class BadAnswer(ModelError):
    """A structured answer did not have the shape that was asked for."""

    def __init__(self, title: str, remedy: str = "", *, cost: float = 0.0) -> None:
        super().__init__(title, remedy)
        self.cost = cost


class OverBudget(ModelError):
    """Refused before it was sent."""

    def __init__(self, title: str, remedy: str, *, retry_at: datetime) -> None:
        super().__init__(title, remedy)
        self.retry_at = retry_at


class OverCeiling(ModelError):
    """Refused before it was sent."""

    def __init__(self, title: str, remedy: str, *, worst_case: float) -> None:
        super().__init__(title, remedy)
        self.worst_case = worst_case


class NoPrice(NoModel):
    """A hosted model whose price is not known. Refused before it was sent."""

    def __init__(self, title: str, remedy: str, *, model: str) -> None:
        super().__init__(title, remedy)
        self.model = model
