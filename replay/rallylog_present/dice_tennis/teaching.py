"""Dice tennis's guided rally."""

from rallylog_present.lessons import Lesson, LessonTap

LESSON = Lesson(
    seed="lesson-1908",
    taps=(
        LessonTap(
            1,
            "reroll 1 1",
            "A ball on a square is returned with a die of that number, so you want a spread. "
            "Pick two of your 1s, and throw them again.",
        ),
        LessonTap(3, "keep", "Now you have every number, and nobody else can see that. Keep them."),
        LessonTap(5, "keep"),
        LessonTap(
            6, "stand 4", "You reach the square you stand on and the two beside it. Stand on the 4."
        ),
        LessonTap(7, "stand 4"),
        LessonTap(
            8,
            "hit 4",
            "You hit first. Spend your 4. It is thrown, and the ball lands on the number it shows.",
        ),
        LessonTap(10, "hit 4"),
        LessonTap(
            12,
            "hit 2 from 3 pay 1",
            "The ball is on 2, out of reach. Run to 3. Each square costs a die, "
            "so pick a spare 1 to pay with. Then hit.",
        ),
        LessonTap(14, "miss"),
    ),
    ending="They had no 1 to return it with. Each round begins with new dice, and 6 points win.",
)
