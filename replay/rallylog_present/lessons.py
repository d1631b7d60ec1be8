"""What a newcomer is taught with: a guided rally, and the meanings of a game's words."""

from msgspec import Struct


class LessonTap(Struct, frozen=True):
    """A tap that is made after `step`. South's are the learner's, and have a `text`."""

    step: int
    tap: str
    text: str = ""


class Lesson(Struct, frozen=True):
    """The first rally of a match with the usual settings and this seed. South wins it."""

    seed: str
    taps: tuple[LessonTap, ...]
    ending: str  # what else there is to know before a first game


class Term(Struct, frozen=True):
    name: str
    meaning: str
