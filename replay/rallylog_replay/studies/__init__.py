"""A study: chapters of variations with notes, kept as a journal.

How this works. An event holds what an editor asked for, and the fold decides what comes of it in
the study as it is by then. So two edits that were made at once are simply folded one after the
other, on whichever server. Each edit also leaves a way to take it back, which looks at what others
have done since.

    events.py       the events
    state.py        what they fold to
    limits.py       how large a study may be
    kind.py         the fold: who may do what, the history, and undo
    outlining.py    edits of the title and the chapters
    annotating.py   edits of a chapter's tree
    membership.py   invites, editors and withdrawal
    study_text.py   a study as text, and back
    changes.py      how two trees differ, for those who follow
"""

__all__: list[str] = []
