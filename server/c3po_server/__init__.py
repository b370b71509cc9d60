"""The language server: protocol conversions and no translation logic."""
