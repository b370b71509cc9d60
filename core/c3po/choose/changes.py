"""Every change that a search may make to a program, with its cost."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, reduce

from c3po.build.testing import Case
from c3po.choose.blame import function_name
from c3po.choose.meaning import meaning
from c3po.choose.spelling import SLIP, expected_words, other_literals, other_names
from c3po.choose.trials import Change, Pin, Trial, by_line, is_open
from c3po.choose.variations import Symptom, Variation, applied, variations
from c3po.cpp.syntax import lex
from c3po.program import Candidate, Line, Statement, Translation, walk

# The model is surer of its best reading than it should be, given that the program has failed.
_READING = 1.0
_PER_SCORE = 0.75
_FAULTY = 1.5
_RESTYLED = 3.5  # it has the gist of a likelier reading
_DOUBT = 1.0  # how much cheaper a variation is on a line of no confidence than on a sure one
_EXPLAINS = 3.0  # how much cheaper one is that fits the symptom
_UNCALLED = 6.0  # how much dearer any change is in a function that nothing calls


class Changes:
    """`wide` is the same program as `first`, with more readings of each line."""

    def __init__(self, first: Translation, wide: Translation, tests: Sequence[Case]) -> None:
        self._first = by_line(first)
        self._wide = dict(zip(self._first, by_line(wide).values(), strict=True))
        self._tests = tests
        self._expected = expected_words(tests)

    def of(self, trial: Trial) -> list[Change]:
        """Cheapest first."""
        statements = by_line(trial.translation)
        changeable = {line: statement for line, statement in statements.items() if is_open(statement)}
        found = [change for line, each in changeable.items() for change in self._readings(line, each, trial)]
        edits = [*other_names(trial.translation.statements), *other_literals(changeable, self._expected)]
        found += [self._departure(trial, statements, codes, cost) for codes, cost in edits if codes]
        if self._tests:
            varied = _varied(changeable, _symptoms(trial, self._tests))
            found += [self._departure(trial, statements, *each) for each in varied]
        idle = _uncalled(statements)
        found = [
            replace(each, cost=each.cost + _UNCALLED) if idle.issuperset(each.pins) else each
            for each in found
            if self._tests or not each.needs_tests
        ]
        return sorted(found, key=lambda change: change.cost)

    def _readings(self, line: Line, statement: Statement, trial: Trial) -> Iterator[Change]:
        # A changed line is scored as at first, and any other in the scope that the changes have left it.
        first, pin = self._first[line], trial.pins.get(line)
        near = first if pin else statement
        wide = self._wide[line].candidates if near.candidates[:1] == first.candidates[:1] else ()
        readings = sorted(
            {each.code: each for each in (*wide, *near.candidates)}.values(), key=lambda c: -c.score
        )
        had = {part for each in first.candidates[:1] if first.code for part in each.dropped}
        safeguards = pin.safeguards if pin else ()
        gists = {_gist(statement.code), _gist(near.code)}
        for each in readings:
            cost = _READING + _PER_SCORE * (readings[0].score - each.score) + _FAULTY * bool(each.faults)
            cost += _RESTYLED * (_gist(each.code) in gists)
            gists.add(_gist(each.code))
            code = reduce(applied, safeguards, each.code)
            if code != statement.code and each.code != near.code:
                drops = not had.issuperset(each.dropped)
                new = Pin(replace(each, code=code), code == each.code, drops, safeguards)
                yield Change({line: new}, cost)

    def _departure(
        self,
        trial: Trial,
        statements: Mapping[Line, Statement],
        codes: Mapping[Line, str],
        cost: float,
        variation: Variation | None = None,
    ) -> Change:
        """A name or number that gives way to another counts as dropped, unless it was misspelt."""
        is_slip = variation is None and cost < SLIP
        safeguard = (variation,) if variation and variation.is_harmless else ()
        pins = {}
        for line, code in codes.items():
            old = trial.pins.get(line) or Pin(next(iter(statements[line].candidates), Candidate(code, 0.0)))
            lost = {*lex(old.candidate.code)} - {*lex(code)} if not (is_slip or safeguard) else set()
            dropped = (*old.candidate.dropped, *(part for part in old.candidate.copied if part in lost))
            new = replace(old.candidate, code=code, dropped=dropped)
            pins[line] = Pin(new, False, old.needs_tests or not is_slip, old.safeguards + safeguard)
        doubt = 1 - max(self._first[line].confidence for line in codes)
        return Change(pins, max(cost - _DOUBT * doubt, 0.5), bool(safeguard))


def _varied(
    statements: Mapping[Line, Statement], symptoms: set[Symptom]
) -> Iterator[tuple[dict[Line, str], float, Variation]]:
    everywhere: dict[Variation, dict[Line, str]] = defaultdict(dict)
    for line, statement in statements.items():
        for variation, places, whole in variations(statement.code):
            everywhere[variation][line] = whole
            for code in places:
                yield (
                    {line: code},
                    (variation.cost or 0) - _EXPLAINS * (variation.symptom in symptoms),
                    variation,
                )
    for variation, codes in everywhere.items():
        if variation.everywhere is not None:
            yield codes, variation.everywhere - _EXPLAINS * (variation.symptom in symptoms), variation


@lru_cache(maxsize=4096)
def _gist(code: str) -> Hashable:
    """Equal for readings that differ only in what seldom matters, or what a variation tries on all lines."""
    code = re.sub(r"\b(?:long long|long|size_t)\b", "int", code)
    code = re.sub(r"""\(int\) ?(?=[\w(]+\)*\.size)|(?<=\d)LL\b| << (?:endl|" ")(?=;)""", "", code)
    code = re.sub(r"\b(\w+) = \1 \+ ", r"\1 += ", code)
    if declaration := re.fullmatch(r"int ([^(){};]+);", code):
        return frozenset(declaration[1].split(", "))
    return meaning(re.sub(r"""(?<=<< )(["'])(-?\d+)\1""", r"\2", code))


def _symptoms(trial: Trial, tests: Sequence[Case]) -> set[Symptom]:
    failure = trial.findings.failure
    if failure is None:
        return set()
    given, expected = tests[failure.index]
    got, wanted = ("".join(output.split()) for output in (failure.output, expected))
    signs: dict[Symptom, object] = {
        "crash": failure.kind == "crash",
        "time-out": failure.kind in ("time-out", "too much output"),
        "spacing": got and wanted.startswith(got) and (got == wanted or len(got) > 100),
        "huge": re.search(r"\d{9}", f"{given} {expected} {failure.output}"),
        "fraction": "." in expected and "." not in got,
    }
    return {symptom for symptom, is_present in signs.items() if is_present}


def _uncalled(statements: Mapping[Line, Statement]) -> set[Line]:
    """The lines of the functions that no other line mentions."""
    mentions = Counter(word for statement in statements.values() for word in {*lex(statement.code)})
    idle: set[Line] = set()
    for line, statement in statements.items():
        if (name := function_name(statement)) and name != "main":
            inside = list(walk([line]))
            if mentions[name] == sum(name in lex(statements[each].code) for each in inside):
                idle.update(inside[1:])
    return idle
