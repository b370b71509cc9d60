"""Render: statements become text in the file's own style."""
