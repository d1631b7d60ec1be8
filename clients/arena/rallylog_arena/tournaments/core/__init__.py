"""The rules of a tournament, as pure functions of a ledger.

Nothing here knows where an event is stored. A file's event fills its ledger from the labels of its
matches, and a server's event from its journal.
"""

__all__: list[str] = []
