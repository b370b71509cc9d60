"""Read: text becomes a tree of lines, and a line becomes tokens."""
