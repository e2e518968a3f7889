from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from app.when.reading import Context


@pytest.fixture
def wednesday():
    """4 March 2026 at 10:15 in New York, four days before the clocks go forward."""
    zone = ZoneInfo("America/New_York")
    return Context(datetime(2026, 3, 4, 10, 15, tzinfo=zone), zone)
