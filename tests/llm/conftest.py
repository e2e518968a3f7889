import pytest

from tests.support.scripted_model import ScriptedModel


@pytest.fixture(autouse=True)
def no_real_keys(monkeypatch):
    for variable in ("ANTHROPIC_API_KEY", "OPENAI_API_KEY", "KITH_SECRET_ANTHROPIC", "KITH_SECRET_OPENAI"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")


@pytest.fixture
def model():
    with ScriptedModel() as model:
        yield model


@pytest.fixture(params=["openai", "anthropic"])
async def gateway(request, kith, model):
    """Each protocol in turn, priced as the usual Claude models are."""
    await model.connect(kith, request.param, priced=True)
    return kith.engine.gateway
