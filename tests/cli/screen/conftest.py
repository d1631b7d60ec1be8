import pytest

from rallylog_cli.connecting import Where


@pytest.fixture(autouse=True)
def _own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("RALLYLOG_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("RALLYLOG_SERVER", raising=False)
    monkeypatch.delenv("RALLYLOG_STORE", raising=False)


@pytest.fixture
def new_match():
    """Makes a match in the player's own store, and plays its first taps."""

    def make(game, settings=None, taps=(), **options):
        with Where().connect() as client:
            view = client.create(game, settings, **{"seed": "screen"} | options).view
            for tap in taps:
                view = client.tap(view, tap)
            return view.match

    return make
