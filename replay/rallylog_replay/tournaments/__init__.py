"""The journal of a tournament on a server: what happened in it, and who may make what happen.

The rules of pairing and ranking are not here, so a stored journal opens whatever becomes of them.
`rallylog_arena` fills its ledger from these events, and audits them against those rules.

events.py      the events' bodies
state.py       what they fold to
kind.py        the kind of journal
entering.py    who enters, and under which keys
directing.py   the organiser's other commands, and what the server records
"""

__all__: list[str] = []
