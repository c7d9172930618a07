import pytest
from serving import serving, store_at


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def store(tmp_path):
    return store_at(tmp_path / "client.sartor")


@pytest.fixture
def client(store):
    with serving(store) as client:
        yield client
