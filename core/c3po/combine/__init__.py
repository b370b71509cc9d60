"""Combine: the generator's output and the line's copies become C++."""
