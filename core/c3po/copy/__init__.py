"""Copy: which names and literals of a line belong in its C++."""
