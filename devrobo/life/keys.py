"""What a life keeps in the memory beside the log, by key."""

SHOWN = "shown"  # For each goal that was shown: its first and last action, and its subjects.
SURPRISE = "surprise"  # The last behaviour or skill that surprised. `play` takes the same word.
DEVELOPMENT = "development"  # The milestones.
