"""The phone."""

from app.base.sections.section import Section


class Phone(Section):
    pass


class PhoneChannel(Section):
    pass
