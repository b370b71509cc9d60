"""Choose: one candidate per line, so that the whole is consistent."""
