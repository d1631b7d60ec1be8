"""What the screen needs from a game. It asks nothing else about which game it has."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib.resources.abc import Traversable
from typing import Any, Generic, NamedTuple, TypeVar

from rich.text import Text
from textual.geometry import Size

from rallylog_cli.screen.choices import Prompt
from rallylog_cli.screen.picture import Picture
from rallylog_engine import Game, State, View

S = TypeVar("S", bound=State)


class Setting(NamedTuple):
    """A row of the menu. With no options it is typed. An empty value leaves it to the game."""

    name: str
    label: str
    about: str
    options: tuple[str, ...] = ()
    default: str = ""  # of a setting that the game does not write out at its default
    styles: Mapping[str, str] | None = None  # of the options


class Scene(NamedTuple, Generic[S]):
    """A position, less what this screen must hide, and what is on offer in it."""

    state: S
    view: View
    prompt: Prompt = Prompt()
    draft: Any = None
    cursor: str = ""


@dataclass(frozen=True)
class Kit(Generic[S]):
    game: Game[S]
    rules: Traversable  # a player's summary, in Markdown
    main_settings: tuple[Setting, ...]
    more_settings: tuple[Setting, ...]
    presets: Mapping[str, Mapping[str, str]]

    board: Callable[[Scene[S], Size], Picture]  # as large as fits
    panel: Callable[[Scene[S], Size], list[Text]]  # what lies beside the board
    side_style: Callable[[S, str], str]
    call: Callable[[S], str]  # the score as it is called, if the game has such a thing

    prompt: Callable[[S, View, Any], Prompt]  # the view's legal taps, given the draft
    draft_for: Callable[[S, str], Any]  # the draft from which one choice makes that tap
    advise: Callable[[str], str]  # a tap as advice: "play the 4"
    tell: Callable[[S, S, View], str]  # the view's step, given the states before and after
