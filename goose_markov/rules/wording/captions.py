"""The words of the forms. A key is found by the longest end of its path. One that is not here gets plainer words."""

from goose_markov.rules.language.patch import KeyPath

BLANK = "{}"

# What each entry of a key means, as part of a sentence. An entry with a blank stands for all that can be typed there.
# The page writes "(s)" as the number in the blank needs it.
PHRASES: dict[str, dict[str, str]] = {
    "start": {BLANK: "Players begin on square {}"},
    "goal": {BLANK: "The goal is square {}"},
    "track_end": {BLANK: "The track goes on past the goal, to square {}"},
    "overshoot": {
        "bounce": "you count the rest backward",
        "win": "you win all the same",
        "stay": "you stay where you were",
        "restart": "you go back to the start",
        "wrap": "you count the rest on from the start",
        BLANK: "you go to square {}",
    },
    "overshoot_pay": {BLANK: "and you pay {} into the pot"},
    "ante": {BLANK: "Before play, each player puts {} into the pot"},
    "geese.squares": {BLANK: "You move as far again from squares {}"},
    "repeat": {"false": "Only the first of them counts in one move"},
    "after_bounce": {
        "forward": "If you reach one by counting backward, it carries you forward",
        "ignore": "If you reach one by counting backward, it does nothing",
    },
    "geese.pay": {BLANK: "Each time, you pay {} into the pot"},
    "when": {"first-throw": "These count only for your first throw of the game"},
    "from": {BLANK: "from square(s) {}"},
    "total": {BLANK: "a total of {}"},
    "faces": {BLANK: "the faces {}"},
    "double": {"true": "a double"},
    "from_nth": {BLANK: "on throw {} of your turn, or a later one"},
    "weight": {BLANK: "With {} share(s) of the chances,"},
    "goto": {
        BLANK: "go to square {}",
        "start": "go back to the start",
        "origin": "go back to where you threw from",
    },
    "move": {
        BLANK: "go forward {} square(s)",
        "-{}": "go back {} square(s)",
        "throw": "go forward as far as you threw",
        "-throw": "go back as far as you threw",
    },
    "wait": {
        BLANK: "miss {} turn(s)",
        "relief": "wait until another player frees you",
        "company": "wait whenever you are alone here",
    },
    "again": {"true": "throw again"},
    "pay": {BLANK: "pay {} into the pot"},
    "take": {BLANK: "take {} from the pot"},
    "pay_each": {BLANK: "pay each other player {}"},
    "collect_each": {BLANK: "collect {} from each other player"},
    "out": {"true": "you are out of the game"},
    "release": {"passed": "you are freed when another player goes by"},
    "target_acts": {
        "false": "the square that you are sent to does nothing",
        "true": "the square that you are sent to acts too",
    },
    "rule": {
        "share": "you share the square",
        "swap": "they go to the square that you came from",
        "restart": "they go back to the start",
        "push": "they are pushed away",
        "block": "you go back to where you were",
        "relieve": "they stay, and are freed",
        "rescue": "they stay, and neither of you has to wait",
    },
    "other_goto": {BLANK: "they are pushed to square {}", "start": "they are pushed to the start"},
    "other_move": {"-{}": "they are pushed back {} square(s)", BLANK: "they are pushed forward {} square(s)"},
    "mover_pays": {BLANK: "you pay {} into the pot"},
    "other_pays": {BLANK: "they pay {} into the pot"},
    "trigger": {"pass": "the same holds for each player whom you pass"},
    "at_start": {"true": "the same holds on the start"},
    "source_kind": {
        "print": "Taken from period rules",
        "catalogue": "Taken from a description",
        "modern": "Taken from modern rules",
    },
}

# A label and a hint. Above a choice between phrases, the label begins their sentence.
LABELS: dict[str, tuple[str, str]] = {
    "overshoot": ("When a move would take you past the goal,", ""),
    "meeting.rule": ("When you land on another player,", ""),
    "target_acts": ("When a rule sends you to another square,", ""),
    "dice": ("A throw is", ""),
    "dice_from": ("Other dice, from some square on", ""),
    "geese.name": ("What these squares are called", ""),
    "opening.throws": ("Add an opening throw", "A throw from the start that takes you straight to a square."),
    "throws": (
        "Add a rule for a throw",
        "Only the first rule that fits counts. Unless it sends you somewhere, you also move as usual.",
    ),
    "draw": ("Add an outcome", "One of these is drawn by chance, each time."),
    "wording": ("Words of your own", "They are printed beside the rule, and do not change it."),
    "assumed": ("What was assumed", "One sentence a line."),
    "gaps": ("Rules of the source that are left out", "One sentence a line."),
    "url": ("Web address", ""),
}

OFFERED_FIRST = ("total", "goto", "move", "wait", "again", "pay", "take", "draw", "out", "pay_each", "collect_each")

MENU_WORDS = {"draw": "draw one of several outcomes by chance"}
"""How a menu offers a key that has no phrase, if not by its label."""

LEADS: dict[tuple[str, str], tuple[str, str]] = {
    ("squares", "remark"): ("", "Add words or a note…"),
    ("squares", "effect"): ("When you land here,", "Add what happens…"),
    ("squares.meeting", "effect"): ("When you land on another player here,", "Add a rule for meeting here…"),
    ("squares.draw", "effect"): ("", "Add what happens…"),
    ("opening.throws", "condition"): ("When you throw", ""),
    ("opening.throws", "effect"): ("then", "Add what happens…"),
    ("throws", "condition"): ("When you throw", "Add a condition…"),
    ("throws", "effect"): ("then", "Add what happens…"),
}
"""The words that begin a group of fields, and those on its menu, by the table and the role of its keys."""

ALWAYS_SHOWN = {
    *("title", "notes", "start", "goal", "dice", "overshoot", "ante", "target_acts", "throws", "meeting.rule"),
    *("geese.name", "geese.picture", "geese.squares"),
    *("opening.throws", "opening.throws.faces", "opening.throws.goto"),
    *("squares.name", "squares.picture", "squares.draw.weight"),
}
"""Whole paths. Any other field is shown only while it is in use."""

NEVER_TYPED = {"brief", "brief_met_by"}
"""`design` writes these."""

TICK_BOXES = {"geese.squares": "One of the geese: you move as far again"}


def endings(path: KeyPath) -> list[str]:
    return [".".join(path[first:]) for first in range(len(path))]
