"""Two players and a spectator on one server."""

import pytest

from tests.support.raw import Raw


@pytest.fixture
def ann(address):
    with Raw(address, "ann") as raw:
        yield raw


@pytest.fixture
def bob(address):
    with Raw(address, "bob") as raw:
        yield raw


@pytest.fixture
def spectator(address):
    with Raw(address) as raw:
        yield raw
