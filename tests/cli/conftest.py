import pytest

from tests.support.process import QuickKith, RealKith


@pytest.fixture
def real(tmp_path):
    with RealKith(tmp_path) as kith:
        yield kith


@pytest.fixture
def alone(tmp_path):
    """No engine runs, until the test starts one."""
    with QuickKith(tmp_path) as kith:
        yield kith


@pytest.fixture(scope="session")
def shared_engine(tmp_path_factory):
    with QuickKith(tmp_path_factory.mktemp("served")) as kith:
        kith.serve()
        yield kith


@pytest.fixture
def served(shared_engine):
    shared_engine.json("restore", "--empty")
    return shared_engine


@pytest.fixture(params=["alone", "served"])
def either(request):
    """Every command works whether or not the engine is running."""
    return request.getfixturevalue(request.param)
