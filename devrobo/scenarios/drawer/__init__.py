"""The drawer experiment: put a block in a drawer, and use that skill to fill and close it."""
