"""Evaluation. Serving never imports this package."""
