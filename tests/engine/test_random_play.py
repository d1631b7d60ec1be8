"""Seeded random games, checking at every step what must hold in any position."""

from collections import Counter
from random import Random

import pytest

from rallylog_engine import CHANCE, IllegalTap, Setup
from rallylog_engine.pickleball.cards import CARDS

SEEDS = range(6)
MOST_STEPS = 10_000

MODES = [
    {"level": level, "format": form}
    for level in ("basic", "advanced")
    for form in ("singles", "doubles")
]
ODD_SETTINGS = [
    {},
    {"width": "6", "finesse": "4", "power": "5", "stall": "2"},
    {"width": "8", "dink": "in-range", "finesse": "A 2 8", "power": "A 2 3 9", "wind": "-5 0 +5"},
    {"serve": "diagonal", "finesse": "3 10", "power": "A A 6 7 8", "wind": "+3", "stall": "3"},
    {"scoring": "rally", "width": "6"},
]
GAMES = [
    *[("pickleball", {"points": "2"} | mode | odd) for mode in MODES for odd in ODD_SETTINGS],
    *[("dice-tennis", {"dice": dice}) for dice in ("1", "3", "8", "10")],
]

SQUARES = [f"{file}{rank}" for file in "abcdefghijklmnoz" for rank in (*range(16), 99)]
SEATS = ["S", "N", "S1", "S2", "N1", "N2"]
FACES = ["1", "2", "3", "4", "5", "6"]
FACE_LISTS = [*FACES, "1 1", "2 5", "3 4 6", "1 2 3 4 5 6 6 6", "6 6 6 6 6 6 6 6 6 6 6"]
# game: verb: what may follow it in a readable tap
NOTATION = {
    "pickleball": {
        **dict.fromkeys(["stand", "move", "bounce", "dink"], SQUARES),
        **dict.fromkeys(["finesse", "power"], tuple(CARDS)),
        **dict.fromkeys(["pawn", "volley"], SEATS),
        "wind": [str(wind) for wind in range(-5, 6)],
        "shot": ["lob", "flat"],
        "aim": ["left", "straight", "right"],
        **dict.fromkeys(["ace", "pass", "draw", "hold", "fatigue", "let"], ("",)),
        **dict.fromkeys(["hit", "allow", "flip", "take"], ("",)),
    },
    "dice-tennis": {
        **dict.fromkeys(["roll", "reroll"], FACE_LISTS),
        **dict.fromkeys(["stand", "land"], FACES),
        **dict.fromkeys(["keep", "miss"], ("",)),
        "hit": FACES
        + [f"{a} from {b} pay {c}" for a in FACES for b in FACES for c in FACE_LISTS[4:9]],
    },
}


class Cards:
    """Follows each pile from the steps alone, to see that the engine loses and invents none."""

    def __init__(self, state):
        self.full = self.piles(state)
        self.left = self.piles(state)
        self.last_seat = None
        self.aces = 0

    @staticmethod
    def piles(state):
        piles = {"wind": list(state.wind_deck)}
        for seat, player in state.players.items():
            piles |= {("finesse", seat): list(player.hand), ("power", seat): list(player.deck)}
        return piles

    def check(self, step):
        verb, _, card = step.tap.partition(" ")
        if step.by != CHANCE:
            self.last_seat = step.by  # Whoever taps `draw` or `flip` does so from their own deck.
        if verb == "wind":
            self.left["wind"].remove(int(card))
        elif verb in ("finesse", "power"):
            self.left[verb, self.last_seat].remove(CARDS[card])
        self.aces += (verb == "bounce") - (verb == "ace")
        if step.state.rally:
            self.left = {name: pile or list(self.full[name]) for name, pile in self.left.items()}
        assert self.piles(step.state) == self.left
        assert sum(p.aces + p.aces_due for p in step.state.players.values()) == self.aces


class Dice:
    """Likewise for the dice behind each screen."""

    def __init__(self, state):
        self.held = {"S": Counter(), "N": Counter()}

    def check(self, step):
        verb, *words = step.tap.split()
        if verb == "hit":
            words = words[:1] + words[4:]
        if verb == "roll":
            seat = step.previous.state.turn
            self.held[seat].update(map(int, words))
            assert self.held[seat].total() == step.state.rules.dice
        elif verb in ("reroll", "hit"):
            self.held[step.by].subtract(map(int, words))
        if step.state.rally and not step.state.winner:
            self.held = {"S": Counter(), "N": Counter()}
        assert {seat: Counter(p.dice) for seat, p in step.state.players.items()} == self.held


def pick(game, state, random):
    """Uniform taps would end nearly every rally at the serve, so keep the ball in play."""
    legal = game.legal(state)
    if game.name != "pickleball" or random.random() < 0.05:
        return random.choice(legal)
    if aims := game.aims(state):
        weights = [{"gray": 0.01, "yellow": 10}.get(aim.color, 1) for aim in aims]
        return random.choices(aims, weights)[0].tap
    if "hold" in legal and len(legal) == 2 and state.shots == 0:
        flight = (state.swing.finesse or 0) + sum(state.swing.power) + (state.wind or 0)
        return "hold" if flight >= 8 else legal[0]
    # By verb first, or eight BOUNCE squares would crowd out `draw`.
    verb = random.choice(sorted({tap.partition(" ")[0] for tap in legal}))
    return random.choice([tap for tap in legal if tap.partition(" ")[0] == verb])


def is_outcome(game, state, tap):
    if state.next != CHANCE:
        return False
    draw, (verb, *picks) = game.draw(state), tap.split()
    return verb == draw.verb and len(picks) == draw.count and set(picks) <= set(draw.pool)


def check_taps(game, state, random):
    legal = game.legal(state)
    assert bool(legal) == (state.next not in (CHANCE, None))
    assert (state.next is None) == (state.winner is not None)
    assert len(set(legal)) == len(legal)
    assert [game.read(tap) for tap in legal] == list(legal)
    strokes = {tap for tap in legal if tap.startswith(("aim ", "dink "))}
    assert {aim.tap for aim in game.aims(state)} == strokes
    for verb, arguments in NOTATION[game.name].items():
        tap = game.read(f"{verb} {random.choice(arguments)}")
        if tap in legal or is_outcome(game, state, tap):
            continue
        try:
            game.apply(state, tap)
        except IllegalTap as illegal:
            sentence, offered = illegal.message, illegal.legal
        else:
            raise AssertionError(f"`{tap}` is not legal, and was accepted")
        assert (sentence[-1], offered) == (".", legal), tap


def play(setup, random, written):
    game, line = setup.game, setup.start()
    pieces = (Cards if game.name == "pickleball" else Dice)(line.state)
    keys = set()
    while True:
        state = line.state
        check_taps(game, state, random)
        if state.next is None:
            return
        assert line.number < MOST_STEPS, "The game does not end."
        if state.next == CHANCE:
            draw = game.draw(state)
            assert draw.key not in keys
            keys.add(draw.key)
            tap = draw.outcome(random.randrange(draw.size))
            assert game.read(tap) == tap
        else:
            tap = pick(game, state, random)
        written.append(f"{state.next} {tap}")
        line = line.then(game, state.next, tap)
        pieces.check(line)


@pytest.mark.parametrize(
    ("name", "settings"), GAMES, ids=[" ".join([name, *s.values()]) for name, s in GAMES]
)
def test_random_play(name, settings):
    setup = Setup.of(name, settings)
    for number in SEEDS:
        seed = f"{name} {settings} {number}"
        written = [f"game: {name}", *[f"{k}: {v}" for k, v in setup.settings.items()], ""]
        try:
            play(setup, Random(seed), written)
        except Exception as failure:
            failure.add_note(f"Seed {seed!r}, with this record:\n" + "\n".join(written))
            raise
