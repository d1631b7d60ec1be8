import pytest

from rallylog_client import Client
from tests.cli.conftest import me, rival, server

__all__ = ["me", "rival", "server"]


@pytest.fixture
def ann(address):
    with Client(address) as client:
        yield client
