"""Taking a name, and finding whose it is.

How this works. Changing a name writes two journals: the new name is taken, and then the old one is
released. If a server dies between the two, the player holds both, and is called by the later one.
Their next `take`, such as the same request sent again, releases the other.
"""

import asyncio
import re
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import islice

from rallylog_bots.toolkit import LEVELS
from rallylog_engine import Reason, Refusal
from rallylog_engine.toolkit import check_length, quoted
from rallylog_replay.toolkit import names
from rallylog_server.toolkit import Cache, Caller, JournalRow, NoJournal

BOT_NAMES = {f"bot:{level}": f"{level.capitalize()} bot" for level in LEVELS}

_BOTS_BY_NAME = {
    names.compared(name): bot
    for bot, title in BOT_NAMES.items()
    for name in (title, bot, bot.removeprefix("bot:"))
}
_PLAYER_ID = re.compile("[0-9a-f]{64}")
_LOOKED_UP_AT_ONCE = 10


async def take(cache: Cache, caller: Caller, request: str, written: str) -> str:
    """Gives the name that the caller has afterwards. An old request sent again changes nothing."""
    caller.check_can_command(request)
    name = names.settle_player_name(written)
    if names.compared(name) in _BOTS_BY_NAME:
        raise names.name_is_taken(name, by="A built-in bot")
    held = await _held_by(cache, caller.player)
    if not held or held[-1].summary["name"] != name:
        taken = names.NameTaken(name, held[-1].summary["number"] + 1 if held else 1)
        journal_id = names.journal_of_name(name)
        await cache.journals.append(
            names.NAME, journal_id, caller, request, name, lambda _: [taken], may_create=True
        )
        held = await _held_by(cache, caller.player)
    for row in held[:-1]:
        release = partial(_release, caller.player, row.summary["number"])
        await cache.journals.append(names.NAME, row.id, caller, f"release/{row.hash}", "", release)
    return str(held[-1].summary["name"]) if held else ""


def _release(player: str, number: int, state: names.NameState) -> list[names.NameReleased]:
    """The player may have taken that name anew meanwhile, from another device."""
    return [names.NameReleased()] if (state.holder, state.number) == (player, number) else []


async def name_of(cache: Cache, player: str) -> str:
    if not _PLAYER_ID.fullmatch(player):
        return BOT_NAMES.get(player, "")
    held = await _held_by(cache, player)
    return str(held[-1].summary["name"]) if held else ""


async def names_of(cache: Cache, players: Iterable[str]) -> dict[str, str]:
    """Leaves out those who have none."""
    found: dict[str, str] = {}
    waiting = iter(dict.fromkeys(players))
    while some := list(islice(waiting, _LOOKED_UP_AT_ONCE)):
        theirs = await asyncio.gather(*(name_of(cache, player) for player in some))
        found |= {player: name for player, name in zip(some, theirs, strict=True) if name}
    return found


async def player_meant(cache: Cache, caller: Caller, given: str) -> str:
    """Gives the id of the player with that id or name, or with neither the caller's.

    It is empty for a name that nobody has.
    """
    check_length("The player", given)
    if not (key := names.compared(given)):
        if not caller.player:
            raise Refusal(Reason.BAD_REQUEST, "Name a player, or send your own player key.")
        return caller.player
    if _PLAYER_ID.fullmatch(key):
        return key
    if key in _BOTS_BY_NAME:
        return _BOTS_BY_NAME[key]
    try:
        return (await cache.journals.read(names.NAME, names.journal_of_name(key))).state.holder
    except NoJournal:
        return ""


def no_player(name: str) -> Refusal:
    return Refusal(Reason.NO_PLAYER, f"Nobody has the name {quoted(name.strip())} on this server.")


async def _held_by(cache: Cache, player: str) -> Sequence[JournalRow]:
    """The name that they took last comes last."""
    page = await cache.journals.page(names.NAME, player)
    return sorted(page.rows, key=lambda row: (row.summary["number"], row.id))
