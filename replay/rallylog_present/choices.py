"""What a player can do, in a form that serves touch, mouse and keyboard alike."""

from msgspec import Struct


class Selection(Struct, frozen=True, omit_defaults=True):
    """A tap that is half made. A front end only hands it back, to get the next prompt.

    The first prompt of a step is for the empty selection.
    """

    parts: tuple[str, ...] = ()  # what is settled so far, such as the die that hits
    picked: frozenset[int] = frozenset()  # positions in the row of dice


class Choice(Struct, frozen=True, omit_defaults=True):
    """Choosing it sends its `tap`. With no tap, it leads to the prompt for its `selection`.

    One that is named after a square, or by `die_name`, is chosen by touching that square or die.
    """

    name: str
    tap: str = ""
    selection: Selection | None = None
    key: str = ""
    label: str = ""  # A choice with a label has a button.
    brief: str = ""  # the button's second line
    about: str = ""  # what it would do
    odds: float | None = None  # the chance that `brief` gives in words
    color: str = ""  # of a shot
    path: tuple[str, ...] = ()  # the squares that the ball would cross, and where it would land
    sign: str = "+"  # marks its square, or its path
    is_card: bool = False
    is_unwise: bool = False


CANCEL = Choice("cancel", selection=Selection(), key="escape", label="Cancel")


class Prompt(Struct, frozen=True, omit_defaults=True):
    """The choices of the moment, and what to say beside them."""

    choices: tuple[Choice, ...] = ()
    start: str = ""  # the name of the choice on which a cursor begins
    wanted: str = ""  # replaces the game's usual sentence
    detail: str = ""  # follows that sentence
    warning: str = ""
    help: str = ""
    touch_help: str = ""  # replaces a `help` that is long, or speaks of the mouse or the keys
    picked: tuple[str, ...] = ()  # the names of the dice that are picked
    captions: dict[str, str] = {}  # a die's name: a word to put by it

    def named(self, name: str) -> Choice | None:
        return next((choice for choice in self.choices if choice.name == name), None)

    def with_key(self, key: str) -> Choice | None:
        return next((choice for choice in self.choices if choice.key == key), None)

    def with_tap(self, tap: str) -> Choice | None:
        return next((choice for choice in self.choices if choice.tap == tap), None)


class TapLine(Struct, frozen=True, omit_defaults=True):
    """Some of the legal taps, written briefly."""

    text: str
    squares: tuple[str, ...] = ()  # that they name
    color: str = ""
    lands: str = ""  # the square where the shot ends
    meaning: str = ""  # of the color for these taps, where it has more than one


def die_name(position: int) -> str:
    """Names one of the dice of the seat that is to tap."""
    return f"die {position}"
