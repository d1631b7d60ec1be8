"""Who edits a study, and whether its link opens it. An undo takes none of this back."""

from itertools import chain, count

from msgspec.structs import replace

from rallylog_engine import Reason, Refusal
from rallylog_engine.toolkit import one_line, quoted
from rallylog_replay.studies.events import (
    Begun,
    EditorInvited,
    EditorJoined,
    EditorRemoved,
    InviteWithdrawn,
    WithdrawalSet,
)
from rallylog_replay.studies.limits import MAX_EDITOR_NAME, MAX_EDITORS
from rallylog_replay.studies.outlining import filled_line
from rallylog_replay.studies.state import Edited, OpenInvite, StudyState


def begin(study: StudyState, player: str, body: Begun) -> Edited:
    if study.editors or player != study.owner:
        raise Refusal(Reason.BAD_REQUEST, "A study is begun once, by its owner.")
    title, name = filled_line("A study's title", body.title), _name(body.name) or "Owner"
    return Edited(replace(study, title=title, editors={player: name}), f"began the study “{title}”")


def invite(study: StudyState, player: str, seq: int, body: EditorInvited) -> Edited:
    _check_is_owner(study, player, "invite an editor")
    if len(study.editors) + len(study.invites) >= MAX_EDITORS:
        raise Refusal(
            Reason.LIMIT,
            f"A study has at most {MAX_EDITORS} editors and unused invites together. "
            "Remove an editor, or withdraw an invite.",
        )
    invites = {**study.invites, body.code_hash: OpenInvite(seq, _name(body.name))}
    return Edited(replace(study, invites=invites), "invited an editor")


def withdraw_invite(study: StudyState, player: str, body: InviteWithdrawn) -> Edited:
    _check_is_owner(study, player, "withdraw an invite")
    invites = {key: each for key, each in study.invites.items() if each.seq != body.invite}
    if len(invites) == len(study.invites):
        cause = f"There is no unused invite {body.invite}. It may have been used or withdrawn."
        raise Refusal(Reason.BAD_INVITE, cause)
    return Edited(replace(study, invites=invites), "withdrew an invite")


def join(study: StudyState, player: str, body: EditorJoined) -> Edited:
    invites = dict(study.invites)
    if player in study.editors or (used := invites.pop(body.code_hash, None)) is None:
        raise Refusal(
            Reason.BAD_INVITE,
            "This is no invite to the study, or it has been used or withdrawn. "
            "Ask its owner for another.",
        )
    wanted = _name(body.name) or used.name or "Editor"
    taken = {name.casefold() for name in study.editors.values()}
    names = chain([wanted], (f"{wanted} {number}" for number in count(2)))
    name = next(name for name in names if name.casefold() not in taken)
    study = replace(study, invites=invites, editors={**study.editors, player: name})
    return Edited(study, "joined as an editor")


def remove_editor(study: StudyState, player: str, body: EditorRemoved) -> Edited:
    if body.player != player:
        _check_is_owner(study, player, "remove another editor")
    if body.player == study.owner:
        raise Refusal(Reason.BAD_REQUEST, "A study's owner stays, but can withdraw the study.")
    editors = dict(study.editors)
    if (name := editors.pop(body.player, None)) is None:
        raise Refusal(Reason.BAD_REQUEST, f"The player {quoted(body.player)} is not an editor.")
    words = "left the study" if body.player == player else f"removed the editor {name}"
    return Edited(replace(study, editors=editors), words)


def set_withdrawal(study: StudyState, player: str, body: WithdrawalSet) -> Edited:
    _check_is_owner(study, player, "withdraw it or open it again")
    words = "withdrew the study" if body.withdrawn else "opened the study again"
    return Edited(replace(study, withdrawn=body.withdrawn), words)


def _check_is_owner(study: StudyState, player: str, action: str) -> None:
    if player != study.owner:
        raise Refusal(Reason.NOT_EDITOR, f"Only this study's owner can {action}.")


def _name(text: str) -> str:
    return one_line("An editor's name", text, MAX_EDITOR_NAME)
