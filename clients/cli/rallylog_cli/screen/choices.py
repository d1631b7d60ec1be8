"""What the player can do right now, in a form that serves the mouse and the keyboard alike."""

from typing import Any, NamedTuple

from rallylog_cli.screen import palette


class Choice(NamedTuple):
    """It sends its `tap`, or runs its `action`, or else makes its `draft` the draft.

    A draft is a tap half made, such as the dice picked so far. Only its game looks inside.
    """

    name: str  # of its place on the board, or of its button
    tap: str = ""
    action: str = ""
    draft: Any = None
    key: str = ""
    label: str = ""  # with one, it has a button
    brief: str = ""  # the button's second line
    about: str = ""  # shown while the cursor is on it
    style: str = palette.BUTTON
    is_unwise: bool = False


class Prompt(NamedTuple):
    choices: tuple[Choice, ...] = ()
    start: str = ""  # where the cursor begins
    wanted: str = ""  # in place of the game's usual sentence
    detail: str = ""  # follows that sentence
    warning: str = ""
    help: str = ""

    def named(self, name: str) -> Choice | None:
        return next((choice for choice in self.choices if choice.name == name), None)

    def with_key(self, key: str) -> Choice | None:
        return next((choice for choice in self.choices if choice.key == key), None)

    def with_tap(self, tap: str) -> Choice | None:
        return next((choice for choice in self.choices if choice.tap == tap), None)
