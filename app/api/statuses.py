"""Which HTTP status an error stands for."""

from app.base.errors import BadInput, KithError, NotFound
from app.llm.errors import ModelError, NoModel, Outage, OverBudget, OverCeiling

_STATUSES = (
    (NotFound, 404),
    (BadInput, 400),
    ((OverBudget, OverCeiling), 429),
    ((NoModel, Outage), 503),
    (ModelError, 502),
)


def status_for(error: KithError) -> int:
    return next((status for kind, status in _STATUSES if isinstance(error, kind)), 503)


def own_fault(error: Exception) -> KithError:
    return KithError(f"Kith met an error of its own ({type(error).__name__}).", "See its log.")
