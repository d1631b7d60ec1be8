import pytest

from rallylog_client import Client
from rallylog_host import HostOptions, hosting_in_background


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    """One for a whole file, since its analysts take a while to start."""
    url = f"sqlite:///{tmp_path_factory.mktemp('host') / 'store.db'}"
    with hosting_in_background(url, host_options=HostOptions(analysis_workers=1)) as address:
        yield address


@pytest.fixture
def ann(host):
    with Client(host, patience=0) as client:
        yield client


@pytest.fixture
def bob(host):
    with Client(host, patience=0) as client:
        yield client
