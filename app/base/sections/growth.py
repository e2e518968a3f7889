"""When the assistant writes its diary, and when it grows. These keys are part of `[da]`."""

from app.base.sections.section import Section


class Growing(Section):
    pass
