"""Fits what a model knows before its network trains: the vocabulary and the copy tagger."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise, product
from typing import get_args

from sklearn.tree import DecisionTreeClassifier

from c3po.combine.fill import CHARACTER, GLUE, STRING_END, STRING_START
from c3po.copy.tagger import Node, Tagger, as_names, is_taggable
from c3po.cpp import library
from c3po.cpp.syntax import lex
from c3po.generate.config import Config
from c3po.generate.vocabulary import (
    FIRST_INPUTS,
    FIRST_OUTPUTS,
    JOINT,
    Query,
    Vocabulary,
    line_features,
    token_features,
)
from c3po.program import Convention, Role
from c3po.read.surroundings import CUES
from c3po.training.pair import Example
from c3po.training.synthetic.grammar import Grammar
from c3po.training.targets import is_writable, outputs_of

_MERGES = 150
_UNMERGED = frozenset({STRING_START, STRING_END, CHARACTER, GLUE, *"ijknm"})


def copied(example: Example) -> list[bool]:
    """The tagger's label: a name or literal that occurs in the code. `sort` and `max` are not names."""
    outputs = outputs_of(example) or []
    quoted = {b for a, b in pairwise(outputs) if a in (STRING_START, CHARACTER)} | {
        a for a, b in pairwise(outputs) if b == STRING_END
    }
    called = {
        a
        for a, b in pairwise(outputs)
        if b in ("(", "<", "<<", ">>") or a in library.TYPES or a in library.VALUES
    }
    return [
        is_taggable(token)
        and token.text in outputs
        and bool(
            token.match or token.text in quoted or token.text not in called or not _is_standard(token.text)
        )
        for token in example.query.tokens
    ]


def fit_tagger(examples: Sequence[Example], vocabulary: Vocabulary, seed: int) -> Tagger:
    labels = [copied(example) for example in examples]
    own, following, shapes = (defaultdict[str, list[bool]](list) for _ in range(3))
    for example, row in zip(examples, labels, strict=True):
        for token, label, after in zip(example.query.tokens, row, [*row[1:], False], strict=True):
            own[token.raw.lower()].append(label)
            following[token.raw.lower()].append(after)
            shapes[token.shape].append(label)
    # Words that are only ever names stay unknown, as the names in a user's file will be.
    # A known word counts once more as not copied, which is all that there is to go by for a rare one.
    known = [word for word in vocabulary.inputs if word[0] != "<" or len(word) < 4]
    words = {word: (_mean([*own[word], False]), _mean([*following[word], False, True])) for word in known}
    tagger = Tagger(words, {shape: _mean(seen) for shape, seen in shapes.items()})
    rows = [
        (features, label)
        for example, row in zip(examples, labels, strict=True)
        for token, features, label in zip(
            example.query.tokens, tagger.features(example.query.tokens), row, strict=True
        )
        if is_taggable(token)
    ]
    features, wanted = zip(*rows, strict=True)
    tagger.nodes = fit_tree(features, wanted, min_samples_leaf=40, max_depth=18, random_state=seed)
    return tagger


def fit_tree(rows: Sequence[Sequence[float]], labels: Sequence[bool], **settings: int) -> list[Node]:
    tree = DecisionTreeClassifier(**settings).fit(rows, labels).tree_
    columns = (tree.feature, tree.threshold, tree.children_left, tree.children_right, tree.value[:, 0, -1])
    return list(zip(*(column.tolist() for column in columns), strict=True))


def fit_worded(examples: Iterable[Example]) -> frozenset[str]:
    """The words that were seen in a name's place, and yet not copied."""
    return frozenset(
        use
        for example in examples
        for at, use in as_names(example.query.tokens)
        if example.query.tokens[at].text not in example.code
    )


def fit_vocabulary(
    examples: Sequence[Example], grammar: Grammar, config: Config, start: Vocabulary | None
) -> Vocabulary:
    """With `start`, its entries keep their numbers and new ones take the spare rows."""
    words = Counter[str]()
    features = {
        name
        for r, c in product(get_args(Role), get_args(Convention))
        for name in line_features(Query((), r, c))
    }
    features.update(*CUES)
    targets = [outputs for example in examples if (outputs := outputs_of(example))]
    for example in examples:
        for token, label in zip(example.query.tokens, copied(example), strict=True):
            is_word = not token.is_literal and token.shape not in ("chain", "group") and not token.match
            words[token.raw.lower()] += not label and (is_word or not is_taggable(token))
    for token in {t._replace(text="", raw="") for example in examples for t in example.query.tokens}:
        features.update(
            name
            for tag, guess in product(range(3), (False, True))
            for name in token_features(token, tag, guess)
        )
    words.update(dict.fromkeys(grammar.word_counts, 2))
    inputs = [
        *(start.inputs if start else FIRST_INPUTS),
        *sorted(features),
        *(w for w, count in words.most_common() if count >= 2),
    ]
    singles = Counter(output for outputs in targets for output in outputs if is_writable(output))
    singles.update(
        part
        for rules in grammar.rules.values()
        for rule in rules
        for part in lex(rule.code)
        if is_writable(part)
    )
    outputs = [
        *(start.outputs if start else [*FIRST_OUTPUTS, *_merges(targets[:20000])]),
        *(o for o, _ in singles.most_common()),
    ]
    return Vocabulary(
        list(dict.fromkeys(inputs))[: config.inputs],
        list(dict.fromkeys(outputs))[: config.outputs],
        config.outputs,
    )


def _merges(targets: list[list[str]]) -> list[str]:
    """Byte-pair merges over the tokens that are never copied, so that `.size()` takes one step to write."""
    runs = Counter[tuple[str, ...]]()
    for outputs in targets:
        marked = (
            o if is_writable(o) and o not in _UNMERGED and (o == "0" or not o[0].isdigit()) else "\n"
            for o in outputs
        )
        runs.update(tuple(run.strip("\0").split("\0")) for run in "\0".join(marked).split("\n"))
    merges = []
    for _ in range(_MERGES):
        pairs = Counter[tuple[str, str]]()
        for run, count in runs.items():
            for pair in pairwise(run):
                pairs[pair] += count
        if not pairs:
            break
        [((left, right), _)] = pairs.most_common(1)
        merges.append(left + JOINT + right)
        merged = Counter[tuple[str, ...]]()
        for run, count in runs.items():
            joined = "\0".join(("", *run, "")).replace(f"\0{left}\0{right}\0", f"\0{merges[-1]}\0")
            merged[tuple(joined.strip("\0").split("\0"))] += count
        runs = merged
    return merges


def _is_standard(name: str) -> bool:
    return name in library.NAMES or name in library.MEMBER_NAMES


def _mean(values: list[bool]) -> float:
    return round(sum(values) / len(values), 4)
