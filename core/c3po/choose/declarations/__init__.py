"""The declarations that the writer left out: which names are one variable, its type, and its place."""
