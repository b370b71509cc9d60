"""A project's settings and phrases, from its c3po.toml."""
