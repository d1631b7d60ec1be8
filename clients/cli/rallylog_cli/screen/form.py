"""What has been chosen on the menu."""

from rallylog_arena.toolkit import GUEST, PERSON, Lineup
from rallylog_bots.toolkit import LEVELS
from rallylog_engine import Setup
from rallylog_engine.toolkit import side_of
from rallylog_present.toolkit import PRESENTERS, Guide, MenuRow, called

_PLAYERS = (PERSON, *LEVELS, GUEST)
_ABOUT_SEATS = "Someone at this terminal, a bot of that level, or a guest who gets an invite."


class Form:
    """Holds each row's value. A row is named after a setting or a seat, or `game` or `preset`."""

    def __init__(self) -> None:
        self._game = next(iter(PRESENTERS))
        self._settings: dict[str, dict[str, str]] = {game: {} for game in PRESENTERS}
        self._players = {"S": PERSON, "N": "casual"}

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
