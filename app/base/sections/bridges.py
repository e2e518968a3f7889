"""Chat apps."""

from app.base.sections.section import Section


class Telegram(Section):
    pass


class Matrix(Section):
    pass
