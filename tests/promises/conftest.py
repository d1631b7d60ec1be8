"""A copy of each release's folder, its data in each kind of store, and a server on that store."""

import shutil
import sys
from pathlib import Path

import pytest
import structlog

from rallylog_host import hosting_in_background
from tests.promises.releases import RELEASES, expected_of
from tests.support.command import User
from tests.support.redis_processes import RedisProcess


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request, tmp_path):
    return Path(shutil.copytree(request.param, tmp_path / "release"))


@pytest.fixture
def expected(release):
    return expected_of(release)


@pytest.fixture(params=["sqlite", "redis", "backup"])
def kind_of_store(request):
    return request.param


@pytest.fixture
def store(kind_of_store, release):
    if kind_of_store == "redis":
        with RedisProcess("appendonly no", dump=release / "dump.rdb") as redis:
            yield redis.url
        return
    url = f"sqlite:///{release / ('store.db' if kind_of_store == 'sqlite' else 'new.db')}"
    if kind_of_store == "backup":
        User(release / "operator")("restore", release / "backup", "--store", url)
    yield url


@pytest.fixture
def address(store):
    structlog.configure(logger_factory=structlog.PrintLoggerFactory(sys.__stderr__))
    with hosting_in_background(store) as bound:
        yield bound


@pytest.fixture
def command(release, address):
    """Gives Ann's command line. It uses that server, which saves each command starting its own."""
    return User(release / "homes" / "ann", RALLYLOG_SERVER=address)
