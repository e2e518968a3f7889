"""How memories and past turns are searched."""

from app.base.sections.section import Section


class Recall(Section):
    pass
