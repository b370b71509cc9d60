"""Training. Serving never imports this package."""
