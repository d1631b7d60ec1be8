"""A pickleball position."""

from collections.abc import Mapping
from enum import StrEnum, auto

from msgspec import Struct
from msgspec.structs import replace

from rallylog_engine.game import Rally, Score, other_side, side_of
from rallylog_engine.pickleball.board import Square
from rallylog_engine.pickleball.cards import ACE, CARDS, Pile, without
from rallylog_engine.pickleball.settings import FATIGUE_TOTAL, Settings

LOB_COST = 3


class Phase(StrEnum):
    """What the game waits for. `rules.py` shows how the phases follow each other."""

    SERVER_STAND = auto()
    STAND = auto()
    WIND = auto()
    SERVE_FINESSE = auto()
    SERVE_POWER = auto()
    SERVE_DRAW = auto()
    STARTER = auto()
    CONTROLLER = auto()
    HIT_DRAW = auto()
    PAWN = auto()
    AIM = auto()
    MOVE = auto()
    VOLLEY = auto()
    DUEL_CALL = auto()
    DUEL_ANSWER = auto()
    ANSWER_FLIP = auto()
    DUEL_REPLY = auto()
    REPLY_FLIP = auto()
    OVER = auto()


HIT_PHASES = (Phase.STARTER, Phase.CONTROLLER, Phase.HIT_DRAW, Phase.PAWN, Phase.AIM)


class Volley(StrEnum):
    PUT_AWAY = auto()
    ERNE = auto()
    PLAIN = auto()


class ShotKind(StrEnum):
    SERVE = auto()
    FLAT = auto()
    LOB = auto()
    DINK = auto()  # placed with `dink`; a short aimed shot is FLAT


class Player(Struct, frozen=True, gc=False):
    hand: Pile
    deck: Pile
    pawn: Square | None = None
    aces: int = 0
    aces_due: int = 0  # earned in this rally, handed out at its end
    shows_lob: bool = False
    draws: int = 0  # from the deck since the match began


class Swing(Struct, frozen=True, gc=False):
    """What has been played toward the next shot."""

    finesse: int | None = None
    power: Pile = ()
    fatigued: bool = False
    turned: bool = False  # the shot card
    volleyer: str | None = None


class Shot(Struct, frozen=True, gc=False):
    """A ball that was struck. A Situation card may leave out where it came from."""

    hitter: str
    kind: ShotKind
    start: Square | None = None
    path: tuple[Square, ...] = ()
    chances: tuple[tuple[str, Volley], ...] = ()
    volleyed: bool = False


NO_SWING = Swing()


class Pickleball(Struct, frozen=True, gc=False):
    """This is a position. A rally's pawns, ball and last shot stay until the next server stands."""

    rules: Settings
    phase: Phase
    next: str | None
    players: Mapping[str, Player]
    server: str
    starters: Mapping[str, str]  # side: seat
    wind_deck: Pile
    wind_draws: int = 0
    wind: int | None = None
    ball: Square | None = None
    tokens: tuple[Square, ...] = ()
    shots: int = 0
    fatigued_shots: int = 0  # in a row
    swing: Swing = NO_SWING
    shot: Shot | None = None
    card_to_beat: int | None = None
    score: Score = Score()
    rally: Rally | None = None
    winner: str | None = None


def new_game(rules: Settings) -> Pickleball:
    server = rules.seats_of("S")[0 if rules.rally_scoring else -1]
    return Pickleball(
        rules=rules,
        phase=Phase.SERVER_STAND,
        next=server,
        players=dict.fromkeys(rules.seats, Player(rules.finesse, rules.power)),
        server=server,
        starters={side: rules.seats_of(side)[0] for side in "SN"},
        wind_deck=rules.wind,
    )


_PARTNERS = {"S1": "S2", "S2": "S1", "N1": "N2", "N2": "N1", "S": "S", "N": "N"}


def partner(seat: str) -> str:
    """Gives the side's other seat. In singles a player is their own partner, with both roles."""
    return _PARTNERS[seat]


def to_tap(state: Pickleball) -> str:
    assert state.next is not None
    return state.next


def last_shot(state: Pickleball) -> Shot:
    assert state.shot is not None
    return state.shot


def ball_of(state: Pickleball) -> Square:
    assert state.ball is not None
    return state.ball


def pawn_of(state: Pickleball, seat: str) -> Square:
    pawn = state.players[seat].pawn
    assert pawn is not None
    return pawn


def pawn_on(state: Pickleball, square: Square | None) -> str | None:
    for seat, player in state.players.items():
        if player.pawn == square:
            return seat
    return None


def receiving_side(state: Pickleball) -> str:
    return other_side(last_shot(state).hitter)


def starter(state: Pickleball) -> str:
    return state.starters[receiving_side(state)]


def controller(state: Pickleball) -> str:
    return partner(starter(state))


def is_lob(state: Pickleball) -> bool:
    """Tells whether the hit that is being prepared is a lob."""
    return state.players[starter(state)].shows_lob and not state.swing.fatigued


def cards_total(swing: Swing) -> int:
    return FATIGUE_TOTAL if swing.fatigued else (swing.finesse or 0) + sum(swing.power)


def hit_total(state: Pickleball) -> int:
    return cards_total(state.swing) - (LOB_COST if is_lob(state) else 0)


def with_player(state: Pickleball, seat: str, **changes: object) -> Mapping[str, Player]:
    """Gives the players, with these changes made to one of them."""
    return {**state.players, seat: replace(state.players[seat], **changes)}


def play_finesse(state: Pickleball, verb: str, card: str) -> tuple[Mapping[str, Player], Swing]:
    """Gives the players and the swing after `finesse CARD`, `ace`, `pass` or `fatigue`."""
    seat = to_tap(state)
    player = state.players[seat]
    if verb == "finesse":
        players = with_player(state, seat, hand=without(player.hand, CARDS[card]))
        return players, replace(state.swing, finesse=CARDS[card])
    if verb == "ace":
        return with_player(state, seat, aces=player.aces - 1), replace(state.swing, finesse=ACE)
    return state.players, replace(state.swing, fatigued=verb == "fatigue")


def take_from_deck(state: Pickleball, seat: str, card: int) -> Mapping[str, Player]:
    player = state.players[seat]
    return with_player(state, seat, deck=without(player.deck, card), draws=player.draws + 1)


def serving_side(state: Pickleball) -> str:
    return side_of(state.server)
