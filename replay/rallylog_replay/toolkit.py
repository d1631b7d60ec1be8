"""What this package offers to rallylog's own packages. It is not promised to programs."""

from rallylog_engine.toolkit import START, node_id, spelled
from rallylog_replay import names
from rallylog_replay.archives import NotAMatch, check_chain, header_line
from rallylog_replay.auditing import audit_with_log, audited_log
from rallylog_replay.cards import PLAIN_ADVICE, PLAIN_TITLE, card_from_position, has_cards
from rallylog_replay.children import kill_own_group, serve_only_the_parent
from rallylog_replay.fair_play import allows_help, check_may_analyse, may_analyse
from rallylog_replay.families import Relative, family_of
from rallylog_replay.journals.archives import JournalArchive, write_journal
from rallylog_replay.journals.auditing import audit_journal
from rallylog_replay.journals.events import (
    JOURNAL_ID,
    JournalCause,
    JournalEvent,
    kind_name_of,
)
from rallylog_replay.journals.journal import Journal
from rallylog_replay.journals.kind import JournalKind
from rallylog_replay.journals.kinds import JOURNAL_KINDS, is_journal_id, kind_of, not_a_match
from rallylog_replay.log_files import entry_line
from rallylog_replay.notes import MAX_NOTE
from rallylog_replay.rallies import rallies_of, rally_of
from rallylog_replay.record_writer import header_lines, line_of, record_lines, write_tree
from rallylog_replay.sources import (
    FORMATS,
    ArchiveSource,
    File,
    FileFormat,
    MatchSource,
    RecordSource,
    Source,
    onlookers_view,
)
from rallylog_replay.studies import events as study_events
from rallylog_replay.studies.changes import changed_tree, tree_change
from rallylog_replay.studies.kind import STUDY, Outline
from rallylog_replay.studies.limits import check_chapter_steps
from rallylog_replay.studies.state import Deed, StudyState, no_study
from rallylog_replay.studies.study_text import NewChapter, StudyFile, read_study, write_study
from rallylog_replay.tables import COLUMNS, TabledMatch, TableKind, rows_of
from rallylog_replay.text import check_file_size, read_text
from rallylog_replay.toml_files import TomlFile
from rallylog_replay.tree_messages import tree_from_message, tree_message
from rallylog_replay.trees import MAX_DEPTH, MAX_NODES, Node, Tree
from rallylog_replay.typed_steps import play_typed
