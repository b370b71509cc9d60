"""A project's own pairs as training examples, and what they add to a model's vocabulary."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from c3po.classify.classifier import Classifier
from c3po.classify.features import line_features
from c3po.classify.linear import buckets, probabilities
from c3po.copy.tagger import Tagger, is_taggable
from c3po.cpp import library
from c3po.cpp.declarations import declare
from c3po.cpp.scope import Scope
from c3po.cpp.syntax import KEYWORDS, TOKEN, lex, parse_line, text
from c3po.cpp.types import UNKNOWN
from c3po.generate.vocabulary import Vocabulary
from c3po.phrases.pairs import Sample
from c3po.phrases.patterns import is_declared, operands
from c3po.phrases.words import WORDS
from c3po.training.lexicon import fit_worded
from c3po.training.pair import Example, Pair
from c3po.training.targets import outputs_of

_MOST_OUTPUTS = 2000
_MARKS = 0xE000  # characters for private use
_COMMON = WORDS["small"] | WORDS["before"] | WORDS["vague"] | {"the"}
_SHARES = {"bare": 0.4, "renamed": 0.6, "open": 0.4}  # of the examples


class Idioms:
    def __init__(self, samples: Sequence[Sample]) -> None:
        self._outer = Scope()
        self._pairs = [_pair(sample, self._outer) for sample in samples]
        # Functions, types and constants that the model will write though no line mentions them.
        self.names = sorted({name for pair in self._pairs for name in self._project_names(pair)})
        for name in self.names:
            self._outer.declare(name, UNKNOWN)
        parts = Counter(part for pair in self._pairs for part in self._to_write(pair))
        self.outputs = [part for part, _ in parts.most_common(_MOST_OUTPUTS)]
        self._marks = {part: chr(_MARKS + number) for number, part in enumerate(self.outputs)}
        self._variables = sorted({name for pair in self._pairs for name in _shared(pair)})

    def examples(self) -> list[Example]:
        """One for each sample."""
        return [self._marked(pair.example()) for pair in self._pairs]

    def draw(self, rng: random.Random) -> Iterator[Example]:
        """An endless stream. A line may come with other names, without its scope, or alone in an editor."""
        while True:
            for pair in rng.sample(self._pairs, len(self._pairs)):
                if rng.random() < _SHARES["renamed"]:
                    pair = self._renamed(pair, rng)
                if rng.random() < _SHARES["bare"]:
                    pair = replace(pair, scope=self._outer)
                if rng.random() < _SHARES["open"]:
                    pair = replace(pair, role="open")
                yield self._marked(pair.example())

    def extend(self, vocabulary: Vocabulary, tagger: Tagger, capacity: int) -> tuple[Vocabulary, Tagger]:
        """With the project's words and outputs, and with a tagger that does not expect its words in code."""
        seen, copied, leads = Counter[str](), Counter[str](), Counter[str]()
        expected = set()
        for pair in self._pairs:
            query, code = replace(pair, scope=self._outer).example()
            labels = [token.text in code or token.is_literal for token in query.tokens]
            rows = zip(query.tokens, labels, [*labels[1:], False], tagger.chances(query.tokens), strict=True)
            for token, label, following, chance in rows:
                if is_taggable(token) and token.shape.startswith("word"):
                    word = token.raw.lower()
                    seen[word] += 1
                    copied[word] += label
                    leads[word] += following
                    expected |= {word} if chance > 0.5 and not label else set()
        words = [word for word in seen if copied[word] * 2 < seen[word]]
        statistics = {
            word: (round(copied[word] / (seen[word] + 1), 4), round((leads[word] + 1) / (seen[word] + 2), 4))
            for word in words
            if word not in tagger.words or (word in expected and seen[word] > 2)
        }
        outputs = list(dict.fromkeys([*vocabulary.outputs, *self.outputs]))
        extended = Vocabulary(
            [*dict.fromkeys([*vocabulary.inputs, *words])], outputs, max(capacity, len(outputs))
        )
        extended.output_ids |= {mark: extended.output_ids[part] for part, mark in self._marks.items()}
        # A model that knows no such words doubts none, and must not start to doubt all but these.
        worded = tagger.worded and fit_worded(pair.example() for pair in self._pairs).union(tagger.worded)
        return extended, replace(tagger, words={**tagger.words, **statistics}, worded=worded)

    def accustomed(self, classifier: Classifier) -> Classifier:
        """So that the project's comments are not taken for prose. Only their own words' weights move."""
        weights = classifier.lines.copy()
        pseudocode = np.eye(weights.shape[1])[0]
        for pair in self._pairs * 2:
            words = (
                set(re.findall(r"[a-z]+", pair.text.lower())) - _COMMON - set(map(str.lower, _shared(pair)))
            )
            for scope in (pair.scope, self._outer):
                features = line_features(pair.text, scope, classifier.words)
                own = [name for name in features if not words.isdisjoint(name.split()[1:])]
                error = pseudocode - probabilities(weights, features)
                weights[buckets(own, len(weights))] += error / max(1, len(own))
        return replace(classifier, lines=weights)

    def _marked(self, example: Example) -> Example:
        """Training takes no name as a target unless it is copied, but any symbol, so names go as symbols."""
        parts = _unwritable(example)
        code = (self._marks.get(part, part) if part in parts else part for part in example.code)
        return example._replace(code=tuple(code))

    def _to_write(self, pair: Pair) -> list[str]:
        """What cannot be copied from the line, or only where the project's headers are in sight."""
        bare = _unwritable(replace(pair, scope=self._outer).example())
        kinds = {part: (pair.scope.lookup(part) or UNKNOWN).name for part in bare}
        return [
            *_unwritable(pair.example()),
            *(part for part in bare if kinds[part] in ("", "function", "type")),
        ]

    def _project_names(self, pair: Pair) -> set[str]:
        """A plain lower-case name is left out, as it is likelier some function's own variable."""
        nodes = [node for node in operands(parse_line(pair.code)) if node.type.endswith("identifier")]
        free = {text(node) for node in nodes} - {text(node) for node in nodes if is_declared(node)}
        return {
            name
            for name in free.intersection(self._to_write(pair))
            if not (name.isalpha() and name.islower()) or f"{name}(" in pair.code
        }

    def _renamed(self, pair: Pair, rng: random.Random) -> Pair:
        old = _shared(pair)
        taken = {*re.findall(r"\w+", pair.text), *lex(pair.code)}
        pool = [*self._variables, *(f"{name}{rng.randrange(9)}" for name in old), *"bcpqxyz"]
        free = [name for name in dict.fromkeys(pool) if name not in taken]
        names = dict(zip(old, rng.sample(free, min(len(old), len(free))), strict=False))
        scope = pair.scope.child()
        for name, new in names.items():
            if found := pair.scope.lookup(name):
                scope.declare(new, found)
        line, code = (
            TOKEN.sub(lambda word: names.get(word[0], word[0]), each) for each in (pair.text, pair.code)
        )
        return replace(pair, text=line, code=code, scope=scope)


def _pair(sample: Sample, outer: Scope) -> Pair:
    scope = outer.child()
    declare(sample.declarations, scope)
    role = parse_line(sample.code).is_head
    return Pair(sample.comment.rstrip("."), sample.code, "head" if role else "statement", "plain", scope)


def _unwritable(example: Example) -> list[str]:
    runs = {
        part
        for token in example.query.tokens
        if token.shape in ("chain", "group")
        for part in lex(token.text)
    }
    if outputs_of(example):
        return []
    parts = dict.fromkeys(part for part in example.code if part not in runs)
    return [part for part in parts if not outputs_of(example._replace(code=(part,)))]


def _shared(pair: Pair) -> list[str]:
    """The variables that both sides name. The first word is the comment's verb, whatever else it is."""
    words = lex(pair.code)
    fixed = {word for before, word in zip(words, words[1:], strict=False) if before in (".", "->", "::")}
    fixed |= {word for word, after in zip(words, words[1:], strict=False) if after in ("(", "::")}
    first, *rest = lex(pair.text) or [""]
    return [
        name
        for name in dict.fromkeys(rest)
        if name.isidentifier() and name in words and name not in (first, "a", *fixed)
        if name not in KEYWORDS and (pair.scope.lookup(name) or name not in library.NAMES)
    ]
