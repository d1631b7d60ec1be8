import pytest

from tests.support.command import User
from tests.support.processes import ServerProcess


@pytest.fixture
def me(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return User(tmp_path / "my home")


@pytest.fixture
def rival(tmp_path):
    return User(tmp_path / "rival's home")


@pytest.fixture
def server(sqlite_url):
    with ServerProcess(sqlite_url) as process:
        yield process.address
