"""Costs and prices as a person writes and reads them."""

import re

from app.base.errors import BadInput

PURPOSES = {
    "chat": "Conversation",
    "task": "Scheduled tasks",
    "summary": "Summaries",
    "reading": "Reading sentences",
    "embedding": "Recall",
    "test": "Connection tests",
}


def dollars(amount: float) -> str:
    """With as many places as it takes not to show a small cost as nothing."""
    if 0 < amount < 0.0001:
        return "<$0.0001"
    return f"${amount:,.4f}".rstrip("0") if 0 < amount < 0.00995 else f"${amount:,.2f}"


def amount_from(text: str) -> float:
    """Reads "$1.50", "1,5" and "1,000"."""
    plain = re.sub(r"(?i)us\$|usd|dollars?|[$\s]", "", text[:40])
    plain = plain.replace(",", "" if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?", plain) else ".")
    if not re.fullmatch(r"\d{1,9}\.?\d*|\.\d+", plain, re.ASCII):
        raise BadInput("Type an amount in US dollars, such as 0.50.")
    return float(plain)


def price_in_words(sent: float | None, back: float | None) -> str:
    if sent is None or back is None:
        return "price not known"
    return f"{_rate(sent)} in, {_rate(back)} out" if sent or back else "free"


def abilities_in_words(model: str, context: int, tools: bool) -> str:
    can = "can use tools" if tools else "cannot use tools, so it only converses"
    return f"{model} answers. It holds {context:,} tokens and {can}."


def purpose_in_words(purpose: str) -> str:
    return PURPOSES.get(purpose) or purpose.replace("_", " ").capitalize()


def _rate(amount: float) -> str:
    return f"${amount:.2f}".removesuffix(".00") if round(amount, 2) == amount else f"${amount:.4g}"
