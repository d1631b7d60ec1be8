"""What is likely to be behind a player's screen, by Bayes' rule from the clues.

The player is taken to follow the plan for the most part, but to reroll and stand like a beginner
now and then, and sometimes to do anything at all. So no hand is ever ruled out.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache

from rallylog_bots.dice_tennis import casual
from rallylog_bots.dice_tennis.clues import Clues, SeenHit
from rallylog_bots.dice_tennis.opening import one_more, planned_keep, planned_square
from rallylog_bots.dice_tennis.stamina import Stance, after_hit, planned, planned_hit, stance
from rallylog_engine.dice_tennis.toolkit import FACES, MAX_ROLLS, Faces, legal_hits, without

Hands = dict[Faces, float]  # each with its weight. The caches share them: never change one.
Rerolls = tuple[int | None, ...]

BY_PLAN, BY_HABIT, CARELESS = 0.6, 0.3, 0.1
UNEXPLAINED = 0.02  # the share left for any hand at all, whatever the clues say


@lru_cache(maxsize=256)
def likely_hands(clues: Clues) -> Hands:
    """Gives the chance of each hand that the player may hold now."""
    dice, first, rerolls = clues.dice, clues.first, clues.rerolls
    if clues.meeple is not None:
        stances = _after_hits(dice, first, rerolls, clues.hits)
        hands = {s.dice: weight for s, weight in stances.items() if s.meeple == clues.meeple}
    elif clues.rolling and clues.held == dice:
        hands = _rolled(dice, first, rerolls)
    else:
        hands = _kept(dice, first, rerolls, dice - clues.held)
    total = sum([weight for hand, weight in hands.items() if len(hand) == clues.held])
    if total == 0:
        return _fresh(clues.held)
    return {
        hand: (1 - UNEXPLAINED) * hands.get(hand, 0.0) / total + UNEXPLAINED * chance
        for hand, chance in _fresh(clues.held).items()
    }


@cache
def _fresh(dice: int) -> Hands:
    return _thrown({(): 1.0}, dice)


def _thrown(kept: Hands, dice: int) -> Hands:
    """Gives the hands that result when each kept one is made up to `dice` dice by chance."""
    hands: Hands = {}
    for size in range(dice + 1):
        larger: Hands = defaultdict(float, {k: w for k, w in kept.items() if len(k) == size})
        for hand, weight in hands.items():
            for one_larger in one_more(hand):
                larger[one_larger] += weight / len(FACES)
        hands = larger
    return dict(hands)


@lru_cache(maxsize=128)
def _rolled(dice: int, first: bool, rerolls: Rerolls) -> Hands:
    if not rerolls:
        return _fresh(dice)
    return _thrown(_kept(dice, first, rerolls[:-1], rerolls[-1]), dice)


def _kept(dice: int, first: bool, rerolls: Rerolls, thrown: int | None) -> Hands:
    """Gives the hands that a player may have kept before throwing `thrown` dice again.

    `thrown` is 0 for `keep`, and None if it is known only to be 1 or more.
    """
    hands, rolls = _rolled(dice, first, rerolls), len(rerolls) + 1
    if rolls == MAX_ROLLS:
        return hands
    sizes = range(dice) if thrown is None else (dice - thrown,)
    careless = CARELESS * len(sizes) / (dice + 1)
    kept: Hands = defaultdict(float)
    for hand, weight in hands.items():
        by_plan, by_habit = planned_keep(hand, rolls, first), without(hand, casual.reroll(hand))
        for share, part in ((BY_PLAN, by_plan), (BY_HABIT, by_habit)):
            if len(part) in sizes:
                kept[part] += weight * share
        # A careless reroll is taken to leave a hand no better than a fresh one.
        kept[hand if thrown == 0 else ()] += weight * careless
    return kept


@lru_cache(maxsize=64)
def _after_hits(
    dice: int, first: bool, rerolls: Rerolls, hits: tuple[SeenHit | None, ...]
) -> dict[Stance, float]:
    stances: dict[Stance, float] = defaultdict(float)
    if not hits:
        for hand, weight in _kept(dice, first, rerolls, 0).items():
            stances[stance(hand, planned_square(hand, first))] += weight * BY_PLAN
            stances[stance(hand, casual.stand(hand, first))] += weight * BY_HABIT
            for square in FACES:
                stances[stance(hand, square)] += weight * CARELESS / len(FACES)
        return stances
    opens, seen = first and len(hits) == 1, hits[-1]
    for before, weight in _after_hits(dice, first, rerolls, hits[:-1]).items():
        if seen:
            for share, after in _ways_to_play(seen, before, opens):
                stances[after] += weight * share
        else:
            replies = [planned(before.dice, before.meeple, None)] if opens else before.replies
            for after in filter(None, replies):
                stances[after] += weight
    return stances


def _ways_to_play(seen: SeenHit, before: Stance, opens: bool) -> Iterator[tuple[float, Stance]]:
    """Gives the chance of each hit that would look like `seen`, and where it leaves the player."""
    dice, meeple = before.dice, before.meeple
    if meeple != seen.start:
        return
    by_plan = planned_hit(dice, meeple, None if opens else seen.face)
    hits = list(legal_hits(dice, meeple, seen.face))
    for hit in hits:
        if (hit.square or meeple) == seen.end and seen.paid in (None, hit.paid):
            share = CARELESS / len(hits)
            if hit == by_plan:
                share += 1 - CARELESS
            yield share, after_hit(dice, meeple, hit)
