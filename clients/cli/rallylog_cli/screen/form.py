"""What has been chosen on the menu."""

from rallylog_arena.toolkit import GUEST, PERSON, Lineup
from rallylog_bots.toolkit import LEVELS
from rallylog_engine import Bank, Setup
from rallylog_engine.toolkit import banks_for, side_of
from rallylog_present.toolkit import PRESENTERS, Guide, MenuRow, called

_PLAYERS = (PERSON, *LEVELS, GUEST)
_ABOUT_SEATS = "Someone at this terminal, a bot of that level, or a guest who gets an invite."
_NO_CLOCK = "none"
_USUAL_PACE = 2  # among no clock and the three banks
_ABOUT_CLOCK = "Minutes for each side, plus seconds for each turn. The middle bank is the usual."


class Form:
    """Holds each row's value. A row is named after a setting or a seat, or has its own name."""

    def __init__(self) -> None:
        self._game = next(iter(PRESENTERS))
        self._settings: dict[str, dict[str, str]] = {game: {} for game in PRESENTERS}
        self._players = {"S": PERSON, "N": "casual"}
        self._chosen_pace: int | None = None  # It is an option's place, so it follows the game.

    @property
    def guide(self) -> Guide:
        return PRESENTERS[self._game].guide

    @property
    def settings(self) -> dict[str, str]:
        return self._settings[self._game]

    def setup(self) -> Setup:
        return Setup.of(self._game, self.settings)

    def lineup(self, setup: Setup) -> Lineup:
        """Says who plays each seat. One that the menu has not shown is played as its side is."""
        players = self._players
        return {seat: players.get(seat) or players[side_of(seat)] for seat in setup.seats}

    @property
    def _pace(self) -> int:
        """Until the player chooses, only a game with a guest has a clock."""
        if self._chosen_pace is not None:
            return self._chosen_pace
        return _USUAL_PACE if GUEST in self.lineup(self.setup()).values() else 0

    def bank(self) -> Bank | None:
        return self._banks()[self._pace]

    def _banks(self) -> tuple[Bank | None, ...]:
        return None, *banks_for(PRESENTERS[self._game].minutes(self.setup().settings))

    def _clock_row(self) -> MenuRow:
        options = tuple(str(bank or _NO_CLOCK) for bank in self._banks())
        return MenuRow("clock", "Clock", _ABOUT_CLOCK, options)

    def more_rows(self) -> list[MenuRow]:
        return [*self.guide.more_rows, self._clock_row()]

    def main_rows(self) -> list[MenuRow]:
        rows = [
            MenuRow("game", "Game", "Press r for its rules.", tuple(PRESENTERS)),
            *self.guide.main_rows,
        ]
        rows += [MenuRow(seat, called(seat), _ABOUT_SEATS, _PLAYERS) for seat in self.setup().seats]
        if self.guide.presets:
            rows.append(
                MenuRow("preset", "Settings", self.guide.about_presets, tuple(self.guide.presets))
            )
        return rows

    def value(self, row: MenuRow) -> str:
        setup = self.setup()
        if row.name == "game":
            return self._game
        if row.name == "clock":
            return row.options[self._pace]
        if row.name == "preset":
            more = {
                r.name: self.settings[r.name]
                for r in self.guide.more_rows
                if r.name in self.settings
            }
            return next((name for name, each in self.guide.presets.items() if each == more), "")
        if row.name in setup.seats:
            return self.lineup(setup)[row.name]
        if "" in row.options:
            return self.settings.get(row.name, "")
        return setup.settings.get(row.name, row.default)

    def set(self, name: str, value: str) -> None:
        """Raises the game's refusal, and changes nothing, if the settings do not go together."""
        if name == "game":
            self._game = value
        elif name == "clock":
            self._chosen_pace = self._clock_row().options.index(value)
        elif name in self.setup().seats:
            self._players[name] = value
        else:
            changes = {name: value}
            if name == "preset":
                changes = {row.name: "" for row in self.guide.more_rows}
                changes |= self.guide.presets[value]
            settings = {name: text for name, text in (self.settings | changes).items() if text}
            Setup.of(self._game, settings)
            self._settings[self._game] = settings
