"""A ball in play, in the words that the evaluator has weights for.

Squares are told by depth and relative to the ball, so both sides and both wings share weights.
"""

from functools import lru_cache
from statistics import fmean
from typing import NamedTuple

from rallylog_bots.pickleball.hands import Hand, hand_of
from rallylog_bots.pickleball.strokes import Court
from rallylog_bots.pickleball.strong.returns import Ball, Lie
from rallylog_engine.pickleball.toolkit import (
    ACE,
    BEHIND_BASELINE,
    FIRST_OPEN_SHOT,
    KITCHEN,
    MAX_DINK,
    NO_SWING,
    Phase,
    Pickleball,
    Pile,
    Square,
    depth,
    distance,
    is_east,
    partner,
    serving_side,
    starter,
)

Features = tuple[str, ...]

_FAR = 10
_DECK_SIZES = (0, 1, 2, 3, 4, 6, 9, 13, 17)


class Cards(NamedTuple):
    """A side's cards for its next hit, and in doubles for the hit after that."""

    hands: tuple[Hand, ...]
    decks: tuple[Pile, ...]


def cards_of(state: Pickleball, first: str) -> Cards:
    """Gives the cards of the side whose next Starter is `first`."""
    if not state.rules.doubles:
        return Cards((hand_of(state, first),), (state.players[first].deck,))
    second, players = partner(first), state.players
    hands = hand_of(state, first), hand_of(state, second)
    return Cards(hands, (players[second].deck, players[first].deck))


def cards_before(state: Pickleball) -> Cards:
    """Gives the cards of the side that is about to strike, with this shot's cards put back.

    Earned Aces count as part of the hand, as a swing does not say which kind of A it holds.
    """
    swing = NO_SWING if state.phase is Phase.SERVER_STAND else state.swing
    if state.phase is Phase.SERVER_STAND or not state.shots:
        plays = draws = state.server
        next_starter = state.starters[serving_side(state)]
    else:
        plays = starter(state)
        draws = next_starter = partner(plays)
    hands, decks = [], []
    for seat in dict.fromkeys((next_starter, partner(next_starter))):
        player = state.players[seat]
        played = (swing.finesse,) if swing.finesse and seat == plays else ()
        hands.append(Hand(tuple(sorted(player.hand + (ACE,) * player.aces + played)), 0))
        decks.append(tuple(sorted(player.deck + swing.power)) if seat == draws else player.deck)
    return Cards(tuple(hands), tuple(decks[::-1]))


def rally_features(court: Court, shots: int) -> Features:
    level = "advanced" if court.advanced else "basic"
    stage = f"{level} shot {min(shots, FIRST_OPEN_SHOT)}"
    return "always", level, stage, f"width {court.width}", f"in-range {court.dink_in_range}"


def card_features(side: str, cards: Cards) -> Features:
    return tuple(
        feature
        for turn, (hand, deck) in enumerate(zip(cards.hands, cards.decks, strict=True))
        for feature in hand_features(side, turn, hand) + deck_features(side, turn, deck)
    )


@lru_cache(maxsize=8192)
def hand_features(side: str, turn: int, hand: Hand) -> Features:
    cards = hand.cards
    kinds = [min(card, 6) for card in cards]
    facts = [f"size {min(len(cards), 10)}", f"dink {_longest_dink(hand)}"]
    facts += [f"{min(kinds.count(kind), 2)} of {kind}" for kind in sorted(set(kinds))]
    facts += [f"aces {min(hand.aces, 2)}"] if hand.aces else []
    return tuple([f"{side} hand {turn} {fact}" for fact in facts])


@lru_cache(maxsize=8192)
def deck_features(side: str, turn: int, deck: Pile) -> Features:
    facts = [f"size {max(size for size in _DECK_SIZES if size <= len(deck))}"]
    if deck:
        facts.append(f"mean {round(2 * fmean(deck))}")
        facts.append(f"middling {round(5 * sum(3 <= card <= 7 for card in deck) / len(deck))}")
    return tuple([f"{side} deck {turn} {fact}" for fact in facts])


def _longest_dink(hand: Hand) -> int:
    return max((card for card in hand.cards if card <= MAX_DINK), default=min(hand.aces, 1))


def ball_features(width: int, ball: Ball, pawn: Square) -> Features:
    """Describes where the ball lies, and how far from `pawn`, the receivers' nearest."""
    square, lie = ball
    row, steps = depth(square), min(distance(square, pawn), _FAR)
    return (
        f"ball at depth {row}, {_from_sideline(square, width)} in",
        f"{lie} ball at depth {row}",
        f"{lie} ball {steps} away",
        f"ball at depth {row}, {steps} away",
        f"ball {_clip(row - depth(pawn), 5)} deeper than the pawn",
    )


def reach_features(hand: Hand, lie: Lie, steps: int, tenths: int) -> Features:
    """Describes how well the hand reaches the ball. `tenths` is the chance of a return."""
    spare = _clip(_longest_dink(hand) - steps, 3)
    fitting = sum(card >= steps for card in hand.cards) if hand.cards else "tired"
    return (
        f"{lie} ball, dink with {spare} to spare",
        f"{min(steps, 7)} away, cards {fitting if fitting in (0, 1, 2, 'tired') else 'many'}",
        f"return {tenths}",
    )


def partner_features(width: int, ball: Square, pawn: Square) -> Features:
    """Describes the receivers' pawn that is farther from the ball."""
    return (
        f"partner at depth {depth(pawn)}",
        f"partner {_across(ball, pawn, width)} across",
        f"partner {min(distance(ball, pawn), _FAR)} away",
    )


def hitter_features(width: int, ball: Square, pawn: Square) -> Features:
    """Describes where a pawn of the hitters stands, and how near it is to the lines of aim."""
    row, files = depth(pawn), abs(pawn.file - ball.file)
    return (
        f"hitter at depth {row}, {_across(ball, pawn, width)} across",
        f"hitter at depth {row}, ball at depth {depth(ball)}",
        f"hitter at depth {min(row, 4)}, {min(files, 4)} off straight",
        f"hitter at depth {min(row, 4)}, {_clip(files - abs(pawn.rank - ball.rank), 3)} off 45",
    )


def cover_features(width: int, pawns: tuple[Square, ...]) -> Features:
    """Describes how far the hitters may have to run, to the kitchen and to the baseline."""
    short, deep = (
        max(map(min, zip(*[_steps_to_rank(width, pawn, row) for pawn in pawns], strict=True)))
        for row in (KITCHEN, BEHIND_BASELINE - 1)
    )
    return f"kitchen within {min(short, _FAR)}", f"baseline within {min(deep, _FAR)}"


@lru_cache(maxsize=2048)
def _steps_to_rank(width: int, pawn: Square, row: int) -> list[int]:
    return [max(abs(pawn.file - file), abs(depth(pawn) - row)) for file in range(1, width + 1)]


def _from_sideline(square: Square, width: int) -> int:
    return min(square.file, width + 1 - square.file)


def _across(ball: Square, pawn: Square, width: int) -> int:
    """Counts the pawn's files from the centre line, as negative if not on the ball's wing."""
    files = width // 2 + 1 - _from_sideline(pawn, width)
    return files if is_east(pawn, width) == is_east(ball, width) else -files


def _clip(number: int, most: int) -> int:
    return max(-most, min(number, most))
