"""Real stores for every test. Each pytest worker has one Redis, emptied for each test."""

import gc
import signal
import sys

import pytest
import structlog

from rallylog_host import hosting_in_background
from tests.support.redis_processes import connect
from tests.support.redis_server import running_redis
from tests.support.thrift import be_thrifty

_SLOWEST_FIRST = ("faults", "web", "arena", "cli", "test_docs.py", "host", "client", "server")

be_thrifty()
# A shell's background job ignores Ctrl-C, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_modifyitems(items):
    """Workers take whole files in this order, so that none is left with a long one at the end."""
    ranks = {f"tests/{name}": rank for rank, name in enumerate(_SLOWEST_FIRST)}

    def rank_of(item):
        path = item.nodeid.partition("::")[0]
        return ranks.get("/".join(path.split("/")[:2]), len(ranks))

    items.sort(key=rank_of)


def pytest_collection_finish():
    """The collector would walk through every loaded module and test again and again."""
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True)
def _default_logging():
    """structlog's configuration is global, and a command run in this process changes it."""
    yield
    structlog.reset_defaults()


@pytest.fixture(scope="session")
def _redis_of_this_worker():
    with running_redis() as url:
        yield url


@pytest.fixture
def redis_url(_redis_of_this_worker):
    with connect(_redis_of_this_worker) as redis:
        redis.flushall()
    return _redis_of_this_worker


@pytest.fixture
def sqlite_url(tmp_path):
    return f"sqlite:///{tmp_path / 'store.db'}"


@pytest.fixture(params=["sqlite", "redis"])
def store_url(request):
    return request.getfixturevalue(f"{request.param}_url")


@pytest.fixture
def address(store_url):
    """Of a server on a thread of this process. Its log stays out of a command's stdout."""
    structlog.configure(logger_factory=structlog.PrintLoggerFactory(sys.__stderr__))
    with hosting_in_background(store_url) as bound:
        yield bound
