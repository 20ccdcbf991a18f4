"""One table for a whole life: the book, a drawer to stow it in, and toys."""
