"""Pickleball's guided rally, and what the things on its table mean."""

from rallylog_present.lessons import Lesson, LessonTap, Term

LESSON = Lesson(
    seed="lesson-1366",
    taps=(
        LessonTap(
            0,
            "stand h1",
            "You play the bottom half, and you serve. The lit squares are where you may stand. "
            "Choose the gold one.",
        ),
        LessonTap(1, "stand e12"),
        LessonTap(
            2,
            "finesse 4",
            "Your cards say how far the ball flies. A serve must go 8 to 12 rows. "
            "Begin with the 4 from your hand.",
        ),
        LessonTap(3, "draw", "A 4 is too short. Draw a Power card from your deck, and add it."),
        LessonTap(5, "hold", "4 and 6 make 10: a good serve. Exactly 12 would be an Ace. Hold."),
        LessonTap(6, "move g3", "After each shot you may move 2 squares. Step in to the gold one."),
        LessonTap(7, "finesse 3"),
        LessonTap(8, "draw"),
        LessonTap(10, "aim straight"),
        LessonTap(11, "move d11"),
        LessonTap(
            12,
            "finesse 2",
            "Here it comes. Your total must reach the ball, 2 squares away. "
            "Each card shows its odds of that. Play a 2.",
        ),
        LessonTap(
            13,
            "draw",
            "The ball then flies that same total, and a 2 would not clear the net. "
            "Draw. In a rally you get only one card.",
        ),
        LessonTap(
            15,
            "aim right",
            "Your total is 6. Red shots land in, and gray ones are faults. "
            "Aim right, far from the other player.",
        ),
        LessonTap(16, "move g4", "Now move back toward the middle, in case it comes back."),
        LessonTap(17, "finesse 2"),
        LessonTap(18, "draw"),
    ),
    ending="Only the serving side scores, and a game goes to 11. "
    "Played cards are gone until your hand or deck is empty, so spend them with care.",
)

TERMS = (
    Term("Hand", "Finesse cards. Play one or none for each hit. An A counts 1."),
    Term("Deck", "Power cards, drawn at random. Everyone may see which are left."),
    Term(
        "Token",
        "The dashed disc where a BOUNCE put the ball. A ball on a token cannot be bounced.",
    ),
    Term(
        "Earned Ace",
        "A spare card worth 1, for the player whose shot was bounced. "
        "It is due at once, and comes when the rally ends.",
    ),
    Term(
        "Fatigue",
        "With an empty hand or deck you may hit a flat 5. An empty one refills after the rally.",
    ),
)
