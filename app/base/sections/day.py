"""The shape of the user's day."""

from app.base.sections.section import Section


class Day(Section):
    pass
