"""All that a front end needs from a game. None asks anything else about which game it has."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from msgspec import Struct

from rallylog_engine import Bank, Game, View
from rallylog_present.choices import Prompt, Selection, TapLine
from rallylog_present.explanations import Recount, advice_sentence, lesson_sentence
from rallylog_present.lessons import Lesson, Term
from rallylog_present.scenes import Court, Mark, Scene
from rallylog_present.words import Told, called

_SECONDS_A_TAP = 3


def round_minutes(seconds: float) -> int:
    """Gives an estimate in whole minutes. A long time is rounded to 5 minutes."""
    minutes = seconds / 60
    return max(round(minutes), 1) if minutes < 10 else 5 * round(minutes / 5)


class MenuRow(Struct, frozen=True, omit_defaults=True):
    """One setting. With no options it is typed. An empty value leaves it to the game."""

    name: str
    label: str
    about: str
    options: tuple[str, ...] = ()
    default: str = ""  # for a setting that the game does not write out at its default
    is_paddle: bool = False  # Its options are paddle colors.


class Guide(Struct, frozen=True):
    """What a player is shown of a game before any match of it."""

    rules: str  # a summary, in Markdown
    main_rows: tuple[MenuRow, ...] = ()
    more_rows: tuple[MenuRow, ...] = ()
    presets: dict[str, dict[str, str]] = {}  # name: values for `more_rows`
    about_presets: str = ""
    secrets: str = ""  # what the players hide from each other: "dice"
    about: str = ""  # the game in one sentence
    lesson: Lesson | None = None
    terms: tuple[Term, ...] = ()
    signs: str = ""  # what those on a terminal's court mean, in Markdown

    @property
    def rules_and_signs(self) -> str:
        return f"{self.rules}\n{self.signs}"


class Presentation(Struct, frozen=True):
    """One step of a match, as one viewer may see it."""

    scene: Scene
    told: Told | None  # None unless the step before was given
    wanted: str  # one sentence on what comes next, or empty when the match is over


@dataclass(frozen=True)
class Presenter:
    """Every view must have its position. Of two views, the second is one step after the first."""

    game: Game[Any]
    state_type: type
    guide: Guide

    court: Callable[[View], Court]
    # Without the earlier view, the position alone. With it, also what the step did and swept away.
    scene: Callable[[View | None, View], Scene]
    mark: Callable[[View, str], Mark]  # where a legal tap would take the ball or a pawn
    position_json: Callable[[View], dict[str, Any]]  # the `position` of `--json`

    tell: Callable[[View, View], Told]
    advise: Callable[[str], str]  # a tap as advice: "play the 4"

    prompt: Callable[[View, Selection], Prompt]  # for a view that has legal taps
    # The selection whose prompt offers that tap. A game whose taps take one choice needs none.
    selection_for: Callable[[View, str], Selection] = lambda view, tap: Selection()
    tap_lines: Callable[[View], list[TapLine]] = lambda view: [TapLine(tap) for tap in view.legal]
    # A line from a decision on, in words. Without it, an explanation names the first tap alone.
    recount: Callable[[Sequence[View]], Recount] | None = None

    def explain(self, best: Sequence[View], played: Sequence[View] | None = None) -> str:
        """Makes one sentence of the best line, and of the line after a worse tap if given.

        Each line begins with the view of the decision.
        """
        if played is None:
            return advice_sentence(self._recounted(best))
        return lesson_sentence(self._recounted(best), self._recounted(played))

    def _recounted(self, line: Sequence[View]) -> Recount:
        return self.recount(line) if self.recount else Recount(self.advise(line[1].tap or ""))

    # The taps of a game between casual bots, for each of the points that win it.
    taps_a_point: Callable[[Mapping[str, str]], float] = lambda settings: 20

    # Each has a ladder of its own, such as "basic singles". `mode` is given a match's settings.
    modes: tuple[str, ...] = ("",)
    mode: Callable[[Mapping[str, str]], str] = lambda settings: ""
    # What insights are added up by: each kind's title, and the kind of a choice among some taps.
    decision_kinds: Mapping[str, str] = field(default_factory=lambda: {"tap": "Any tap"})
    kind_of_decision: Callable[[Any, Collection[str]], str] = lambda state, taps: "tap"
    taps_a_turn: Callable[[Mapping[str, str]], float] = lambda settings: 1  # of the same games
    spread_of_taps: float = 0.3  # their standard deviation, as a share of their mean

    def minutes(self, settings: Mapping[str, str]) -> int:
        """Says about how long people take over a game with no clock."""
        return round_minutes(self.seconds(settings))

    def seconds(
        self, settings: Mapping[str, str], clock: float | Bank = 0, stretch: float = 1
    ) -> float:
        """Gives the time of a game with `stretch` times the usual taps. A clock can only cut it."""
        taps = int(settings["points"]) * self.taps_a_point(settings) * stretch
        if isinstance(clock, Bank):
            allowed = 2 * clock.seconds + clock.increment * taps / self.taps_a_turn(settings)
            return min(taps * _SECONDS_A_TAP, allowed)
        return taps * min(clock or _SECONDS_A_TAP, _SECONDS_A_TAP)

    def present(self, view: View, before: View | None = None) -> Presentation:
        """Presents the position, and also the step that led to it if `before` is given."""
        wanted = self.game.wanted(view.position) if view.next else ""
        seat, space, rest = wanted.partition(" ")  # The engine writes "S is to stand".
        return Presentation(
            scene=self.scene(before, view),
            told=self.tell(before, view) if before else None,
            wanted=called(seat) + space + rest,
        )
