"""The fitted weights are a data file, which the fit's script writes."""

import msgspec

from rallylog_bots.pickleball.network import UNITS
from rallylog_bots.pickleball.weights import WEIGHTS_FILE, fitted, server_wins
from rallylog_engine.pickleball import PICKLEBALL


def test_each_level_and_format_has_the_servers_share_that_the_manual_gives():
    shares = [
        server_wins(PICKLEBALL.start({"level": level, "format": format}, {}).rules)
        for level in ("basic", "advanced")
        for format in ("singles", "doubles")
    ]
    assert shares == [0.247, 0.441, 0.277, 0.482]


def test_every_row_has_a_weight_for_each_unit():
    assert list(fitted().formats) == ["singles", "doubles"]
    for weights in fitted().formats.values():
        rows = [*weights.shot.values(), *weights.wait.values()]
        assert {len(row.split()) for row in rows} == {UNITS}


def test_loading_the_file_leaves_nothing_out():
    assert msgspec.to_builtins(fitted()) == msgspec.json.decode(WEIGHTS_FILE.read_bytes())
