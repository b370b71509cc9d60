"""Compile and run generated programs."""
