"""The cards beside a court of squares: North's above, South's below, and those in play between."""

from collections import Counter
from collections.abc import Iterator

from rich.text import Text
from textual.geometry import Size

from rallylog_cli.boards.colors import paddle_style
from rallylog_cli.boards.squares import deck_size
from rallylog_cli.screen import palette
from rallylog_engine.toolkit import side_of
from rallylog_present.toolkit import Court, Pile, Scene

_INDENT = "    "


def lines(court: Court, scene: Scene, room: Size, to_tap: str | None) -> list[Text]:
    width = room.width - len(_INDENT)

    def player(name: str) -> Iterator[Text]:
        seat, is_next = scene.seats[name], name == to_tap
        yield Text.assemble(
            (f"{name:>2} ", paddle_style(court, name)),
            ("◀ " if is_next else "  ", palette.ACCENT),
            (
                ", ".join(filter(None, (seat.role, *seat.notes))),
                "bold" if is_next else palette.FAINT,
            ),
        )
        sizes = " ".join(map(deck_size, seat.decks))
        hands = [_hand(hand, width - len(sizes) - 1) for hand in seat.hands]
        yield Text.assemble(_INDENT, Text(" ").join([*hands, Text(sizes, palette.FAINT)]))
        for deck in seat.decks:
            cards = _deck(deck, width)
            indent = _INDENT[: max(room.width - len(cards), 0)]  # It gives way to a long deck.
            yield Text(indent + cards, palette.FAINT)

    def side(name: str) -> list[Text]:
        return [line for seat in scene.seats if side_of(seat) == name for line in player(seat)]

    north, between, south = side("N"), _in_play(scene), side("S")
    if len(north) + len(between) + len(south) + 2 <= room.height:
        between = [Text(), *between, Text()]
    return [*north, *between, *south]


def _hand(hand: Pile, room: int) -> Text:
    if not (cards := hand.faces.split()):
        return Text(hand.if_empty, palette.WARNING)
    if len(hand.faces) > room:
        return Text(" ".join(f"{count}x{card}" for card, count in Counter(cards).items()))
    pad = " " if len(hand.faces) + 2 * len(cards) <= room else ""
    return Text(" ").join(Text(f"{pad}{card}{pad}", palette.CARD) for card in cards)


def _deck(deck: Pile, room: int) -> str:
    """Where room is short, equal cards are run together, as in `222 33 10,10`."""
    if len(deck.faces) <= room:
        return deck.faces
    counts = Counter(deck.faces.split()).items()
    return " ".join(("," if len(card) > 1 else "").join([card] * count) for card, count in counts)


def _in_play(scene: Scene) -> list[Text]:
    """Always gives two lines, so that nothing jumps."""
    cards = scene.total or (f"Shot {scene.shots}" if scene.shots else "")
    return [
        Text.assemble((cards, "bold"), "   " if cards else "", (scene.conditions, palette.ACCENT)),
        Text(scene.distance),
    ]
