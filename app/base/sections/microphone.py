"""The microphone."""

from app.base.sections.section import Section


class Microphone(Section):
    pass
