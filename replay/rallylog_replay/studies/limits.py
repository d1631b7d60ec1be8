"""How large a study may be. A stored study must keep folding, so these may rise but never fall."""

from rallylog_engine import Reason, Refusal
from rallylog_engine.toolkit import KIB, MIB, check_size
from rallylog_replay.studies.state import StudyState

MAX_CHAPTERS = 64
MAX_CHAPTER_STEPS = 10_000
MAX_STUDY_STEPS = 30_000
MAX_STUDY_TEXT_BYTES = 512 * KIB  # With the steps, a study then fits one message, and one file.
MAX_ADDED_STEPS = 1_000
MAX_EDITORS = 30  # with the unused invites
MAX_EDITOR_NAME = 40

# The history keeps what was removed, so it has limits of its own.
MAX_ENTRIES = 10_000
MAX_STEPS_EVER = 100_000
MAX_STORED_BYTES = 12 * MIB


def check_chapter_count(count: int) -> None:
    if count > MAX_CHAPTERS:
        raise Refusal(Reason.LIMIT, f"A study has at most {MAX_CHAPTERS} chapters.")


def check_chapter_steps(steps: int) -> None:
    if steps > MAX_CHAPTER_STEPS:
        cause = f"A chapter has at most {MAX_CHAPTER_STEPS:,} steps, with all of its variations."
        raise Refusal(Reason.LIMIT, cause)


def check_study_steps(steps: int) -> None:
    if steps > MAX_STUDY_STEPS:
        cause = f"A study has at most {MAX_STUDY_STEPS:,} steps in all of its chapters."
        raise Refusal(Reason.LIMIT, cause)


def check_study_size(study: StudyState) -> None:
    chapters = study.chapters
    check_chapter_count(len(chapters))
    check_chapter_steps(max((chapter.steps for chapter in chapters), default=0))
    check_study_steps(sum(chapter.steps for chapter in chapters))
    text_bytes = sum(chapter.header_bytes + chapter.note_bytes for chapter in chapters)
    check_size("The text of the study's notes and headers", text_bytes, MAX_STUDY_TEXT_BYTES)


def check_history_has_room(study: StudyState) -> None:
    if (
        len(study.history) >= MAX_ENTRIES
        or study.steps_ever >= MAX_STEPS_EVER
        or study.stored_bytes >= MAX_STORED_BYTES
    ):
        raise Refusal(
            Reason.LIMIT,
            f"This study's history is full: it may have {MAX_ENTRIES:,} entries, "
            f"{MAX_STEPS_EVER:,} added steps and {MAX_STORED_BYTES // MIB} MiB. "
            "Export the study as text, and import that to go on in a new one.",
        )
