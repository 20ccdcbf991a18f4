"""The book experiment: feel how a book lies, turn it, and grasp it at its spine."""
