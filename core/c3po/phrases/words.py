"""The word lists of words.toml."""

import tomllib
from importlib.resources import files

WORDS = {
    name: frozenset(words.split())
    for name, words in tomllib.loads((files("c3po.phrases") / "words.toml").read_text("utf-8")).items()
}
