"""Generate: the pointer Transformer and its search."""
