"""Phrases that a project has taught, each from one example."""
