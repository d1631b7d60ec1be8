"""A match's first events. A new game, a branch and an imported record all begin here."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from rallylog_engine.annotations import Annotations, notes_along
from rallylog_engine.banks import Bank, clock_members
from rallylog_engine.commands import Cause, Draft, read_side
from rallylog_engine.errors import Reason, Refusal
from rallylog_engine.events import (
    FORMAT,
    NO_HASH,
    OUTCOMES_AN_EVENT,
    Created,
    Ending,
    Entry,
    Event,
    LuckGiven,
    Origin,
    Resigned,
    Ruled,
    TimedOut,
    UndoPolicy,
    chain_hash,
    encode_event,
    format_needed,
)
from rallylog_engine.fold import begin
from rallylog_engine.game import other_side
from rallylog_engine.labels import settle_labels
from rallylog_engine.line import Setup, Step
from rallylog_engine.log import Log
from rallylog_engine.luck import GENERATOR, Seed
from rallylog_engine.match import Result
from rallylog_engine.trying import try_step


class Opening(Struct, frozen=True):
    """What a new match starts from."""

    setup: Setup
    line: Step
    labels: dict[str, str] = {}
    luck: dict[str, str] = {}
    origin: Origin | None = None
    result: Result | None = None  # of a record that ended off the board
    annotations: Annotations | None = None

    @classmethod
    def new(cls, setup: Setup) -> "Opening":
        return cls(setup, setup.start())


class BranchPoint(Struct, frozen=True, omit_defaults=True):
    """A branch starts after `step`, before `rally`, or else at the end of its parent's line.

    With `seq`, that is the line as it stood after that event, and otherwise as it stands now.
    The steps that are `tried` follow from there.
    """

    step: int | None = None
    rally: int | None = None
    seq: int | None = None
    luck: Literal["same", "fresh"] = "same"
    tried: tuple[str, ...] = ()

    def on(self, line: Step) -> Step:
        if self.rally is not None:
            return line.before_rally(self.rally)
        return line if self.step is None else line.back_to(self.step)


def branch_of(log: Log, point: BranchPoint) -> Opening:
    parent = log.now if point.seq is None else log.at(point.seq)
    line = point.on(parent.line)
    origin = Origin(parent.id, parent.seq, parent.hash, line.number)
    branch = _branch(parent.setup, line, point, log.known_luck(), origin)
    return replace(branch, annotations=notes_along(branch.line, parent.annotations))


def branch_of_record(record: Opening, point: BranchPoint) -> Opening:
    """Gives the opening of a branch from a record. It has no origin, as a record has no log."""
    if point.seq is not None:
        raise Refusal(Reason.BAD_REQUEST, "A record has steps but no events, so it has no `seq`.")
    branch = _branch(record.setup, point.on(record.line), point, record.luck, None)
    return replace(branch, annotations=notes_along(branch.line, record.annotations))


def _branch(
    setup: Setup, line: Step, point: BranchPoint, known: dict[str, str], origin: Origin | None
) -> Opening:
    for number, text in enumerate(point.tried, 1):
        line = try_step(setup.game, line, text, number)
    luck = line.outcomes(setup.game)
    # After a chosen card, the parent's later ones may no longer be in the deck.
    is_changed = point.tried and any(known.get(key, own) != own for key, own in luck.items())
    if point.luck == "same" and not is_changed:
        luck = known | luck
    return Opening(setup, line, luck=luck, origin=origin)


def open_match(
    match_id: str,
    opening: Opening,
    cause: Cause,
    seed: Seed,
    *,
    seats: Sequence[str],
    undo: UndoPolicy,
    seed_chosen: bool = False,
    clock: float | Bank | None = None,
    rated: bool = False,
) -> Draft:
    """Drafts all the events that a new match begins with, and puts its creator in `seats`."""
    setup = opening.setup
    created = Created(
        format=FORMAT,
        match=match_id,
        game=setup.game.name,
        rules=setup.game.rules_version,
        settings=setup.settings,
        undo=undo,
        generator=GENERATOR,
        commitment=seed.commitment(),
        seed_chosen=seed_chosen,
        labels=settle_labels(opening.labels),
        situation=setup.situation,
        origin=opening.origin,
        annotations=opening.annotations,
        rated=rated,
    )
    created = replace(created, **clock_members(clock))
    created = replace(created, format=format_needed(created))
    nonce = seed.nonce(1) if opening.annotations and setup.game.has_secrets else ""
    event = Event(1, cause.time, created, cause.player, cause.request, nonce)
    data = encode_event(event)
    first = begin(event, chain_hash(NO_HASH, data))
    draft = Draft(first, cause, seed, opening.luck)
    draft.entries.append(Entry(data, first.hash))
    draft.folded.append(first)

    given = sorted(opening.luck.items())
    for start in range(0, len(given), OUTCOMES_AN_EVENT):
        outcomes = dict(given[start : start + OUTCOMES_AN_EVENT])
        draft.add(LuckGiven(outcomes), secret=setup.game.has_secrets)
    for step in opening.line.since(1):
        draft.step(step.by or "", step.tap or "")
    # A draw that the players never made must not decide a match that they ended themselves.
    if opening.result:
        draft.add(_ending(opening.result))
    draft.complete_draws()
    draft.sit(seats)
    draft.finish()
    return draft


def _ending(result: Result) -> Ending:
    if result.winner is None or result.by == "ruling":
        return Ruled(read_side(result.winner) if result.winner else None, "As the record says.")
    loser = read_side(other_side(result.winner))
    return TimedOut(loser) if result.by == "timeout" else Resigned(loser)
