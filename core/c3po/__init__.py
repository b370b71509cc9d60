"""Pseudocode to C++."""
