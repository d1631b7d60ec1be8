"""Self-play, which notes for each network what a look one step further says."""

from functools import reduce
from random import Random

import numpy as np
from msgspec.structs import replace

from rallylog_bots.pickleball.casual import casual
from rallylog_bots.pickleball.expert.grid import grid_of, repertoire
from rallylog_bots.pickleball.expert.hitting import HitSearch
from rallylog_bots.pickleball.expert.inputs import Plays, spelled_out
from rallylog_bots.pickleball.expert.lookahead import worths
from rallylog_bots.pickleball.expert.moving import Waiting
from rallylog_bots.pickleball.expert.net import Floats, Indexes, Model
from rallylog_bots.pickleball.expert.resting import rest_inputs
from rallylog_bots.pickleball.expert.returning import Balls, landings, pawns_from
from rallylog_bots.pickleball.expert.standing import stand_estimates
from rallylog_bots.pickleball.expert.worth import (
    EDGE_LOST,
    EDGE_WON,
    RALLY,
    best_in_rows,
    best_of,
    merits,
)
from rallylog_bots.pickleball.strokes import court_of
from rallylog_engine import CHANCE
from rallylog_engine.pickleball import PICKLEBALL, Phase, Pickleball
from rallylog_engine.pickleball.rally import end_rally
from rallylog_engine.pickleball.toolkit import (
    GOOD_SERVE,
    SIDES,
    Score,
    apply_step,
    ball_of,
    cards_total,
    half,
    last_shot,
    legal_taps,
    pawn_of,
    serving_side,
    side_of,
    to_tap,
)
from scripts.fit_pickleball.learning import Cases

# Some games have some of these, so that the weights serve under other settings too.
_UNUSUAL_GAMES = 0.3
_UNUSUAL_STEPS = 400  # They are cut short, and some would never end.
_OTHER_SETTINGS = {
    "width": ("6", "8", "10", "12"),
    "dink": ("anywhere", "in-range"),
    "finesse": ("A 2 3 4 5", "2 4 6 8", "A A 2 2 3 3 4 4 5 5 6 6 7 7", "3 3 3 4 4 4 5 5 5"),
    "power": ("A 2 3 4 5 6 7 8 9 10", "A A 2 2 3 3 4 4 5 5 6 6", "4 4 5 5 6 6 7 7 8 8 9 9"),
}
_USUAL_STEPS = 4000

# A random choice this often, so that the networks also learn what bad positions are worth.
_RANDOM_STANDS = 0.2
_RANDOM_MOVES = 0.1
_RANDOM_AIMS = 0.07
_NOISE = 0.015  # on the merits of other choices

_OTHER_BALLS = 2  # judged after each stroke, besides the one that was struck
_OTHER_BOUNCES = 2  # judged at each hit that allows one
_EXTRA_RESTS = 0.1  # The share of doubles hits whose cards are judged as if the rally ended there.
_STANDS = (Phase.SERVER_STAND, Phase.STAND)


class SelfPlay:
    """Plays on from one generation to the next, each time with the newest model."""

    def __init__(self, format: str, model: Model, rng: Random) -> None:
        self._format, self._model, self._rng = format, model, rng
        self._numbers = np.random.default_rng(rng.getrandbits(64))
        self._games = 0
        self._new_game()

    def play(self, model: Model, hits: int, moves_searched: int) -> None:
        """Plays until it has searched so many hits. The cases are left in the attributes."""
        self._model, self._hits_left, self._moves_searched = model, hits, moves_searched
        self.shots: list[Cases] = []
        self.waits: list[Cases] = []
        self.rests: list[Cases] = []
        self.server_wins: tuple[list[float], list[float]] = ([], [])
        self._searched: dict[int, HitSearch] = {}
        while self._hits_left > 0:
            self._state = self._go_on(self._state)
            self._steps_left -= 1
            if self._state.winner or self._steps_left == 0:
                self._new_game()

    def _new_game(self) -> None:
        rng, self._games = self._rng, self._games + 1
        settings = {"level": ("basic", "advanced")[self._games % 2], "format": self._format}
        self._unusual = rng.random() < _UNUSUAL_GAMES
        if self._unusual:
            settings |= {k: rng.choice(v) for k, v in _OTHER_SETTINGS.items() if rng.random() < 0.4}
        self._state = PICKLEBALL.start(settings, {})
        self._steps_left = _UNUSUAL_STEPS if self._unusual else _USUAL_STEPS

    def _go_on(self, state: Pickleball) -> Pickleball:
        if state.next == CHANCE:
            return self._draw(state)
        match state.phase:
            case Phase.SERVER_STAND:
                return self._stand(state)
            case Phase.STARTER:
                return self._hit(state)
            case Phase.MOVE:
                return self._move(state)
            case Phase.SERVE_POWER:
                return apply_step(state, _plain_serve(state))
            case Phase.SERVE_FINESSE | Phase.VOLLEY:
                best = self._choose(worths(self._model, state), side_of(to_tap(state)))
                return apply_step(state, legal_taps(state)[best])
            case _:
                return apply_step(state, legal_taps(state)[0])  # A duel goes all the way.

    def _draw(self, state: Pickleball) -> Pickleball:
        draw = PICKLEBALL.draw(state)
        return apply_step(state, draw.outcome(self._rng.randrange(draw.size)))

    def _choose(self, among: Floats, side: str) -> int:
        each = merits(among, side).ravel()
        return int((each + self._numbers.normal(0, _NOISE, len(each))).argmax())

    def _stand(self, state: Pickleball) -> Pickleball:
        ready = self._note_rest(state)
        if self._rng.random() > _RANDOM_STANDS:
            return ready
        while state.phase in _STANDS:
            seat, taps = to_tap(state), legal_taps(state)
            others = [self._rng.choice(taps), casual(state, self._rng)]
            tap = self._rng.choice([f"stand {pawn_of(ready, seat)}", *others])
            state = apply_step(state, tap if tap in taps else others[0])
        return state

    def _note_rest(self, rest: Pickleball) -> Pickleball:
        """Notes what a search of the serve says of the cards, and gives the state searched."""
        state, model, advanced = rest, self._model, rest.rules.advanced
        while state.phase in _STANDS:
            if self._unusual:  # Finding the usual squares would cost more than the game repays.
                state = apply_step(state, casual(state, self._rng))
            else:
                best, _ = stand_estimates(model, state, searching=False)
                state = apply_step(state, legal_taps(state)[best])
        if state.next == CHANCE:
            state = self._draw(state)
        side = serving_side(state)
        chance, edges = _for_side(best_of(worths(model, state), side)[None], side)
        edge = chance + edges.sum() - model.server_wins[advanced]
        inputs, one = rest_inputs(rest, rest.server, rest.starters)[None], np.ones(1)
        self.rests.append(Cases(np.zeros((1, 0), int), inputs, one, chance, one[None], edge[None]))
        if not self._unusual:
            self.server_wins[advanced].append(float(chance[0]))
        return state

    def _search(self, state: Pickleball) -> HitSearch:
        """Searches a hit, and notes what it is worth from each square for the wait network."""
        if id(state) in self._searched:
            return self._searched[id(state)]
        self._hits_left -= 1
        search, waiting = HitSearch(self._model, state), Waiting(self._model, state)
        control = search.control
        by_square = best_in_rows(control.reshape(len(control), -1, 4), search.side)
        grid, pawns = grid_of(state.rules.width), pawns_from(state, last_shot(state).hitter)
        squares = np.array([grid.number(square) for square in search.squares])
        best = best_of(by_square, search.side)[None]
        self.waits.append(
            _cases(state, waiting, waiting.balls, squares[[search.here]], pawns, best)
        )
        if len(squares) > 1:
            # With a token on each square, the hit from there is the only one.
            tokens = half(search.side, state.rules.width)
            fixed = landings(replace(state, tokens=tokens), search.side, state.shots)
            some = self._rng.sample(range(len(squares)), _OTHER_BOUNCES)
            self.waits.append(_cases(state, waiting, fixed, squares[some], pawns, by_square[some]))
        self._searched[id(state)] = search
        return search

    def _hit(self, state: Pickleball) -> Pickleball:
        """Plays a whole hit by one search."""
        search = self._search(state)
        control = search.control
        self._searched.clear()
        if state.rules.doubles and self._rng.random() < _EXTRA_RESTS:
            self._note_rest(end_rally(replace(state, score=Score()), self._rng.choice(SIDES), ""))
        plan = np.unravel_index(self._choose(control, search.side), control.shape[:3])
        square, face, start = map(int, plan)
        turn = [f"shot {('flat', 'lob')[search.faces[face]]}"] if face else []
        bounce = [f"bounce {search.squares[square]}"] if square != search.here else []
        card = [search.starts[start]]
        steps = turn + card + bounce if state.rules.doubles else turn + bounce + card
        state = reduce(apply_step, steps, state)
        holds = "hold" in legal_taps(state) and (control[plan] == search.outcomes[plan][0]).all()
        state, deck = apply_step(state, "hold" if holds else legal_taps(state)[0]), int(not holds)
        if state.next == CHANCE:
            state = self._draw(state)
            deck += search.cards.tolist().index(state.swing.power[0])
        if state.rally:
            return state
        leaf = search.best_leaf[plan][deck]
        seat, tap = search.strike(leaf) if leaf >= 0 else ("", "aim straight")
        if state.phase is Phase.PAWN:
            state = apply_step(state, f"pawn {seat}" if seat else legal_taps(state)[0])
        if seat and self._rng.random() < _RANDOM_AIMS:
            tap = self._rng.choice([a.tap for a in PICKLEBALL.aims(state) if a.color != "gray"])
        return apply_step(state, tap)

    def _move(self, state: Pickleball) -> Pickleball:
        """Makes both moves, and notes this ball's worth and some others' for the shot network.

        This ball's worth is by the search of the reply, and the others' by the wait network.
        """
        shot, grid, waiting = (
            last_shot(state),
            grid_of(state.rules.width),
            Waiting(self._model, state),
        )
        side, pawns = side_of(shot.hitter), pawns_from(state, shot.hitter)
        volleys = [pawn_of(state, seat) for seat, _ in shot.chances]
        squares = [grid.number(square) for square in (ball_of(state), *volleys)]
        assert shot.start is not None
        ends = (
            repertoire(court_of(state.rules), (shot.start,)).end if state.shots > 1 else grid.every
        )
        squares += [ends[self._rng.randrange(len(ends))] for _ in range(_OTHER_BALLS)]
        balls, (movers, mates) = np.array(squares), waiting.lineups()
        estimates = waiting.worths(balls, movers, mates)
        targets = best_in_rows(estimates, side)

        def moved(lineup: int) -> Pickleball:
            places = dict.fromkeys((movers[lineup], mates[lineup]))
            return reduce(apply_step, [grid.moves[side][place] for place in places], state)

        merit = merits(estimates[: 1 + len(volleys)], side).min(axis=0)
        ranked = np.argsort(-merit - self._numbers.normal(0, _NOISE / 3, len(merit)))
        tried = [moved(lineup) for lineup in ranked[: self._moves_searched]]
        after = tried[0]
        if self._rng.random() < _RANDOM_MOVES:
            after = moved(self._rng.randrange(len(movers)))
        elif not volleys:
            controls = [self._search(each).control.reshape(-1, 4) for each in tried]
            replies = np.array([best_of(each, waiting.context.receivers) for each in controls])
            best = merits(replies, side).argmax()
            after, targets[0] = tried[best], replies[best]
        self.shots.append(_cases(state, waiting, waiting.balls, balls, pawns, targets))
        return after


def _plain_serve(state: Pickleball) -> str:
    """Draws until the serve is long enough, which costs no search."""
    total = cards_total(state.swing)
    enough = total > 0 and total + (state.wind or 0) >= GOOD_SERVE.start
    return "hold" if enough else legal_taps(state)[0]


def _for_side(found: Floats, side: str) -> tuple[Floats, Floats]:
    """Gives a side's chances in the rally, and its edge that comes with a win and with a loss."""
    if side == "S":
        return found[:, RALLY], found[:, [EDGE_WON, EDGE_LOST]]
    return 1 - found[:, RALLY], -found[:, [EDGE_LOST, EDGE_WON]]


def _cases(
    state: Pickleball,
    waiting: Waiting,
    balls: Balls,
    squares: Indexes,
    pawns: tuple[int, int],
    targets: Floats,
) -> Cases:
    plays = Plays(squares, *(np.full(len(squares), pawn) for pawn in pawns))
    codes, facts = spelled_out(state.rules.width, waiting.context, balls, plays, waiting.turns)
    chance, edges = _for_side(targets, waiting.context.receivers)
    shares = np.array((chance, 1 - chance)).T
    return Cases(codes, facts, balls.most[squares], chance, shares, edges)
