"""The cards beside the court: North's above, South's below, and those in play between."""

from collections import Counter

from rich.text import Text
from textual.geometry import Size

from rallylog_cli.boards.pickleball import extras_of, paddle_style, reach_text, role_of, swing_text
from rallylog_cli.screen import palette
from rallylog_cli.screen.games.kit import Scene
from rallylog_engine.pickleball import Pickleball
from rallylog_engine.pickleball.cards import CARD_NAMES, Pile, pile_text, wind_name

_ROWS_FOR_DOUBLES_DECKS = 22
_INDENT = "    "


def lines(scene: Scene[Pickleball], room: Size) -> list[Text]:
    state = scene.state
    shows_decks = not state.rules.doubles or room.height >= _ROWS_FOR_DOUBLES_DECKS

    def side(name: str) -> list[Text]:
        seats = state.rules.seats_of(name)
        return [line for seat in seats for line in _player(state, seat, room.width, shows_decks)]

    return [*side("N"), Text(), *_in_play(state), Text(), *side("S")]


def _player(state: Pickleball, seat: str, width: int, shows_deck: bool) -> list[Text]:
    player = state.players[seat]
    facts = filter(None, (role_of(state, seat), *extras_of(state, player)))
    title = Text.assemble(
        (f"{seat:>2} ", paddle_style(state, seat)),
        ("◀ " if state.next == seat else "  ", palette.ACCENT),
        (", ".join(facts), "bold" if state.next == seat else palette.FAINT),
    )
    count = f"deck {len(player.deck)}"
    room = width - len(_INDENT) - len(count) - 1
    hand = Text.assemble(_INDENT, _hand(player.hand, room), " ", (count, palette.FAINT))
    deck = Text(_INDENT + _deck(player.deck, width - len(_INDENT)), palette.FAINT)
    return [title, hand, deck] if shows_deck else [title, hand]


def _hand(hand: Pile, room: int) -> Text:
    if not hand:
        return Text("no Finesse cards", palette.WARNING)
    if len(pile_text(hand)) > room:
        return Text(_counted(hand))
    pad = " " if len(pile_text(hand)) + 2 * len(hand) <= room else ""
    return Text(" ").join(Text(f"{pad}{CARD_NAMES[c]}{pad}", palette.CARD) for c in hand)


def _deck(deck: Pile, room: int) -> str:
    if len(pile_text(deck)) <= room:
        return pile_text(deck)
    runs = (("," * (card > 9)).join([CARD_NAMES[card]] * n) for card, n in Counter(deck).items())
    return " ".join(runs)


def _counted(pile: Pile) -> str:
    return " ".join(f"{count}x{CARD_NAMES[card]}" for card, count in Counter(pile).items())


def _in_play(state: Pickleball) -> list[Text]:
    """Always two lines, so that nothing jumps."""
    cards = swing_text(state) or (f"Shot {state.shots}" if state.shots else "")
    if state.card_to_beat:
        cards = f"HIT duel: {CARD_NAMES[state.card_to_beat]} to beat"
    wind = "" if state.wind is None or state.shots > 1 else f"Wind {wind_name(state.wind)}"
    return [
        Text.assemble((cards, "bold"), "   " if cards else "", (wind, palette.ACCENT)),
        Text(reach_text(state)),
    ]
