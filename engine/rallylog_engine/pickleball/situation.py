"""A Situation card's fields, to a position and back. `docs/situations.md` lists them."""

from collections import Counter
from collections.abc import Callable, Mapping

from msgspec.structs import replace

from rallylog_engine.errors import listed
from rallylog_engine.game import SIDES, Score, other_side, side_of
from rallylog_engine.labels import one_line
from rallylog_engine.notation import Fields, read_choice, read_whole_number
from rallylog_engine.pickleball.board import (
    KITCHEN,
    Square,
    depth,
    distance,
    flight,
    forward,
    half_of,
    in_court,
    on_board,
    read_square,
)
from rallylog_engine.pickleball.cards import (
    Pile,
    pile_text,
    read_card,
    read_pile,
    read_wind,
    wind_text,
)
from rallylog_engine.pickleball.rally import has_won
from rallylog_engine.pickleball.serve import (
    is_good_serve,
    ready_to_serve,
    serve_landing,
    serves_from_right,
    serving_spots,
)
from rallylog_engine.pickleball.settings import Settings
from rallylog_engine.pickleball.shots import (
    FIRST_OPEN_SHOT,
    MAX_DINK,
    fault_of,
    volley_chances,
)
from rallylog_engine.pickleball.situation_steps import THEN, after_steps
from rallylog_engine.pickleball.state import (
    NO_SWING,
    Phase,
    Pickleball,
    Player,
    Shot,
    ShotKind,
    ball_of,
    last_shot,
    new_game,
    pawn_of,
    pawn_on,
    serving_side,
)
from rallylog_engine.pickleball.stroke import MOVE_RANGE, receivers_decide

_MAX_FIELD = 800
_MAX_COUNT = 9_999
_WORDS = ("name", "title", "advice")
_OF_THE_RALLY = ("hitter", "shots", "from", "kind", "tokens", "fatigued-shots")
_BY_SIDE = ("score", "starters")
_BY_SEAT = ("pawns", "hands", "decks", "aces", "aces-due", "shot-cards")


def read_situation(rules: Settings, given: Mapping[str, str]) -> Pickleball:
    names = [*_WORDS, "server", "ball", "wind-deck", THEN, *_OF_THE_RALLY]
    names += [f"{table}.{side}" for table in _BY_SIDE for side in SIDES]
    names += [f"{table}.{seat}" for table in _BY_SEAT for seat in rules.seats]
    card = Fields("card field", given, names)
    for name in _WORDS:
        card.need(name, str)
    if not given["title"]:
        raise card.refusal("title", "is empty")
    for name, text in given.items():
        if one_line(f"The card field `{name}`", text, _MAX_FIELD) != text:
            raise card.refusal(name, "has a tab, or spaces around it")

    server = card.need("server", _seat_among(rules.seats))
    state = replace(
        new_game(rules),
        next=server,
        server=server,
        players=_read_players(card, rules),
        starters={side: _read_starter(card, side, rules) for side in SIDES},
        wind_deck=_read_pile(card, "wind-deck", rules.wind, read_wind, wind_text),
        score=_read_score(card, rules),
    )
    state = _in_a_rally(card, state) if "ball" in card else _before_a_serve(card, state)
    return after_steps(state, given.get(THEN, ""))


def _seat_among(seats: tuple[str, ...]) -> Callable[[str], str]:
    return lambda text: read_choice(text.upper(), seats)


def _read_starter(card: Fields, side: str, rules: Settings) -> str:
    seats = rules.seats_of(side)
    return card.get(f"starters.{side}", _seat_among(seats), seats[0])


def _read_score(card: Fields, rules: Settings) -> Score:
    score = Score(*(card.number(f"score.{side}", 0, _MAX_COUNT, 0) for side in SIDES))
    for side in SIDES:
        if has_won(score, side, rules):
            raise card.refusal(f"score.{side}", "has already won the game")
    return score


def _read_pile(
    card: Fields, name: str, full: Pile, read: Callable[[str], int], text: Callable[[Pile], str]
) -> Pile:
    pile = card.get(name, lambda words: read_pile(words, read, least=0), full)
    if extra := Counter(pile) - Counter(full):
        surplus = text(tuple(extra.elements()))
        raise card.refusal(name, f"has {surplus} more than the game's {text(full)}")
    return pile


def _read_square(card: Fields, name: str, side: str, width: int) -> Square:
    square = card.need(name, read_square)
    if not on_board(square, width) or half_of(square) != side:
        raise card.refusal(name, f"must be a square of {side}'s half, not {square}")
    return square


def _read_players(card: Fields, rules: Settings) -> dict[str, Player]:
    placed = "ball" in card or any(f"pawns.{seat}" in card for seat in rules.seats)
    players: dict[str, Player] = {}
    for seat in rules.seats:
        pawn = _read_square(card, f"pawns.{seat}", side_of(seat), rules.width) if placed else None
        if pawn and any(other.pawn == pawn for other in players.values()):
            raise card.refusal(f"pawns.{seat}", f"puts a second pawn on {pawn}")
        shows_lob = card.choice(f"shot-cards.{seat}", ("flat", "lob"), "flat") == "lob"
        if shows_lob and not rules.advanced:
            raise card.refusal(f"shot-cards.{seat}", "can be lob only in the Advanced game")
        players[seat] = Player(
            hand=_read_pile(card, f"hands.{seat}", rules.finesse, read_card, pile_text),
            deck=_read_pile(card, f"decks.{seat}", rules.power, read_card, pile_text),
            pawn=pawn,
            aces=card.number(f"aces.{seat}", 0, _MAX_COUNT, 0),
            aces_due=card.number(f"aces-due.{seat}", 0, _MAX_COUNT, 0),
            shows_lob=shows_lob,
        )
    return players


def _before_a_serve(card: Fields, state: Pickleball) -> Pickleball:
    for name in (*_OF_THE_RALLY, *(f"aces-due.{seat}" for seat in state.players)):
        if name in card:
            raise card.refusal(name, "needs a `ball`: without one the card starts before a serve")
    piles = {"wind-deck": state.wind_deck}
    for seat, player in state.players.items():
        piles |= {f"hands.{seat}": player.hand, f"decks.{seat}": player.deck}
    for name, pile in piles.items():
        if not pile:
            raise card.refusal(name, "cannot be empty before a serve: it would have been refilled")
    spot = state.players[state.server].pawn
    if spot is None:
        return state
    _check_serving_spot(card, f"pawns.{state.server}", spot, state)
    return ready_to_serve(replace(state, ball=spot))


def _check_serving_spot(card: Fields, name: str, spot: Square, state: Pickleball) -> None:
    spots = serving_spots(serving_side(state), serves_from_right(state), state.rules.width)
    if spot not in spots:
        raise card.refusal(name, f"must be a serving spot at this score, {spots[0]} to {spots[-1]}")


def _in_a_rally(card: Fields, state: Pickleball) -> Pickleball:
    rules = state.rules
    shots = card.need("shots", lambda text: read_whole_number(text, 1, _MAX_COUNT))
    side = serving_side(state) if shots % 2 else other_side(state.server)
    able = (state.server,) if shots == 1 else rules.seats_of(side)
    hitter = card.need("hitter", _seat_among(rules.seats))
    if hitter not in able:
        raise card.refusal(
            "hitter", f"must be {listed(able)}: {state.server} served, and this is shot {shots}"
        )
    ball = _read_square(card, "ball", other_side(side), rules.width)
    tokens: tuple[Square, ...] = card.get("tokens", lambda t: _read_tokens(t, rules.width), ())
    if tokens and shots < FIRST_OPEN_SHOT:
        raise card.refusal("tokens", "must be empty: no BOUNCE is possible before shot 3")
    for earner, player in state.players.items():
        if player.aces_due and not tokens:
            raise card.refusal(f"aces-due.{earner}", "needs `tokens`: every BOUNCE leaves one")
    if not in_court(ball, rules.width) and ball not in tokens:
        raise card.refusal("ball", f"is out on {ball}, so the rally would be over")
    if shots == 1 and depth(ball) == KITCHEN:
        raise card.refusal("ball", "is in the kitchen, so the serve would be a fault")
    fatigued = card.number("fatigued-shots", 0, min(shots, rules.stall - 1), 0)
    state = replace(state, ball=ball, tokens=tokens, shots=shots, fatigued_shots=fatigued)

    if "from" in card or "kind" in card:
        shot = _read_shot(card, state, hitter)
    elif shots == 1:
        _check_some_serve(card, state)
        shot = Shot(hitter, ShotKind.SERVE)
    else:
        shot = Shot(hitter, ShotKind.FLAT)
    bounced_there = ball in tokens and shot.start is None
    if (seat := pawn_on(state, ball)) and not shot.chances and not bounced_there:
        raise card.refusal("ball", f"lies on {seat}, who cannot volley it: that would be a HIT")
    return receivers_decide(replace(state, shot=shot))


def _check_some_serve(card: Fields, state: Pickleball) -> None:
    """Refuses a card that no serve could lead to, from whichever spot the server stood on."""
    ball, pawn = ball_of(state), pawn_of(state, state.server)
    spots = serving_spots(serving_side(state), serves_from_right(state), state.rules.width)
    near = [spot for spot in spots if distance(spot, pawn) <= MOVE_RANGE]
    if not near:
        raise card.refusal(
            f"pawns.{state.server}",
            f"has just served, so must be within {MOVE_RANGE} of a serving spot, "
            f"{spots[0]} to {spots[-1]}",
        )
    if not any(_serve_can_land(spot, ball, state.rules) for spot in near):
        raise card.refusal("ball", f"is not where a good serve from near {pawn} can land")


def _serve_can_land(spot: Square, ball: Square, rules: Settings) -> bool:
    ranks = abs(ball.rank - spot.rank)
    return is_good_serve(spot, ranks, rules) and serve_landing(spot, ranks, rules) == ball


def _read_tokens(text: str, width: int) -> tuple[Square, ...]:
    tokens = tuple(dict.fromkeys(map(read_square, text.replace(",", " ").split())))
    if not all(on_board(token, width) for token in tokens):
        raise ValueError("squares of the board")
    return tokens


def _read_shot(card: Fields, state: Pickleball, hitter: str) -> Shot:
    rules, side, ball = state.rules, side_of(hitter), ball_of(state)
    start = _read_square(card, "from", side, rules.width)
    kinds = ["flat", "dink", "lob"] if rules.advanced else ["flat", "dink"]
    kind = ShotKind(
        card.need("kind", lambda t: read_choice(t, kinds if state.shots > 1 else ["serve"]))
    )
    if (steps := distance(start, pawn_of(state, hitter))) > MOVE_RANGE:
        raise card.refusal(
            "from", f"is {steps} squares from {hitter}, who moved at most {MOVE_RANGE} since"
        )
    if fault := fault_of(side, kind, ball, rules.width):
        raise card.refusal("ball", f"would be a fault for this shot: {fault}")

    ranks, files = abs(ball.rank - start.rank), ball.file - start.file
    path: tuple[Square, ...] = (ball,)
    if kind is ShotKind.SERVE:
        _check_serving_spot(card, "from", start, state)
        if not _serve_can_land(start, ball, rules):
            raise card.refusal("ball", f"is not where a good serve from {start} can land")
    elif kind is ShotKind.DINK:
        if depth(ball) != KITCHEN or (rules.dink_in_range and distance(start, ball) > MAX_DINK):
            raise card.refusal("ball", f"is not where a dink from {start} can be placed")
    elif abs(files) in (0, ranks):
        path = flight(start, files // ranks, forward(side), ranks, rules.width)
    else:
        raise card.refusal("from", f"is neither straight nor at 45° to the ball on {ball}")
    return Shot(hitter, kind, start, path, volley_chances(state, state.shots, kind, start, path))


def write_situation(state: Pickleball) -> dict[str, str] | None:
    """Gives the fields of a card that starts here, or None if no card can.

    A card starts before a serve, or at the receivers' decision before any card is played.
    """
    rules = state.rules
    ready = state.phase is (Phase.WIND if rules.advanced else Phase.SERVE_FINESSE)
    in_a_rally = state.phase in (Phase.VOLLEY, Phase.STARTER) and state.swing == NO_SWING
    if not (in_a_rally or ready or state.phase is Phase.SERVER_STAND):
        return None
    fields = {"server": state.server} | (_rally_fields(state) if in_a_rally else {})
    changed = _changeable_fields(state).items() - _changeable_fields(new_game(rules)).items()
    if in_a_rally or ready:
        fields |= {f"pawns.{seat}": str(pawn_of(state, seat)) for seat in rules.seats}
    return fields | dict(sorted(changed))


def _rally_fields(state: Pickleball) -> dict[str, str]:
    shot = last_shot(state)
    fields = {"hitter": shot.hitter, "shots": str(state.shots), "ball": str(state.ball)}
    untouched = shot.path[-1:] == (state.ball,)
    volley_declined = shot.chances and state.phase is Phase.STARTER
    if untouched and not volley_declined:
        fields |= {"from": str(shot.start), "kind": shot.kind.value}
    return fields


def _changeable_fields(state: Pickleball) -> dict[str, str]:
    fields = {
        "wind-deck": wind_text(state.wind_deck),
        "tokens": " ".join(map(str, state.tokens)),
        "fatigued-shots": str(state.fatigued_shots),
    }
    for side in SIDES:
        fields[f"score.{side}"] = str(state.score.of(side))
        fields[f"starters.{side}"] = state.starters[side]
    for seat, player in state.players.items():
        fields[f"hands.{seat}"] = pile_text(player.hand)
        fields[f"decks.{seat}"] = pile_text(player.deck)
        fields[f"aces.{seat}"] = str(player.aces)
        fields[f"aces-due.{seat}"] = str(player.aces_due)
        fields[f"shot-cards.{seat}"] = "lob" if player.shows_lob else "flat"
    return fields
