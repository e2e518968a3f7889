import pytest

from tests.support.dovecot import PASSWORD, Dovecot


@pytest.fixture(scope="session")
def dovecot():
    with Dovecot() as server:
        yield server


@pytest.fixture
def account(dovecot, monkeypatch):
    monkeypatch.setenv("KITH_SECRET_WORK", PASSWORD)
    return dovecot.account()
