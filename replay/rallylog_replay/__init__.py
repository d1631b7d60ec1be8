"""What can be done with a log alone: records, archives, Situation cards and the audit."""

from rallylog_replay.archives import Archive, read_archive, write_archive
from rallylog_replay.auditing import Receipt, Verdict, audit
from rallylog_replay.cards import Card, built_in_card, built_in_cards, read_card
from rallylog_replay.log_files import DamagedArchive
from rallylog_replay.record_playing import BadStep
from rallylog_replay.record_writer import line_of, write_record
from rallylog_replay.records import Record, read_record
from rallylog_replay.text import BadFile
from rallylog_replay.trees import Node, Tree

__all__ = [
    "Archive",
    "BadFile",
    "BadStep",
    "Card",
    "DamagedArchive",
    "Node",
    "Receipt",
    "Record",
    "Tree",
    "Verdict",
    "audit",
    "built_in_card",
    "built_in_cards",
    "line_of",
    "read_archive",
    "read_card",
    "read_record",
    "write_archive",
    "write_record",
]
