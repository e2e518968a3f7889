import pytest

from tests.support.served import Notifications, Served


@pytest.fixture
def served(tmp_path, desktop):
    """Not yet started."""
    with Served(tmp_path, desktop) as served:
        yield served


@pytest.fixture
def screen(desktop):
    return Notifications(desktop)
