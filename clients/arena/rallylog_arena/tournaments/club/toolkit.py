"""What a server needs to run a tournament from its journal. None of it is promised to programs."""

from rallylog_arena.tournaments.club.ledgers import ClubLedger, club_ledger, slot_of, terms_of

__all__ = ["ClubLedger", "club_ledger", "slot_of", "terms_of"]
