"""Compiler-guided search: change the lines that the errors point at."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from c3po.choose.blame import Blame, Places, Suspicion, declared
from c3po.choose.changes import Changes
from c3po.choose.trials import Bench, Change, Pin, Trial, by_line, joined
from c3po.cpp.syntax import lex
from c3po.program import Line

_NEEDS_TESTS = 2.0  # for a change that would be kept here although it only compiles


def repair(bench: Bench, changes: Changes, first: Trial, keeps_gaps: bool) -> Iterator[tuple[Trial, bool]]:
    """Each trial, and whether its changes all helped. Ends with one that compiles, if it finds one.

    A trial makes one change for each independent error. The changes that removed their error are kept.
    With `keeps_gaps` an untranslated line stays so, and the errors that it may cause are left alone.
    """
    statements = by_line(first.translation)
    blame = Blame(statements)
    gaps = {line for line, found in statements.items() if found.status == "untranslated" and keeps_gaps}
    base, options = first, changes.of(first)
    tried: set[Hashable] = set()
    kept: dict[Line, Pin] = {}
    places = blame.suspects(first.findings.errors, first.translation)
    while places and bench.runs_left:
        curable = {place: suspects for place, suspects in places.items() if gaps.isdisjoint(suspects)}
        ranked = sorted(
            ((cost, change) for cost, change in cures(options, base, curable) if change.key not in tried),
            key=lambda pair: pair[0] + _NEEDS_TESTS * pair[1].needs_tests,
        )
        chosen = _independent([change for _, change in ranked], places)
        tried.update(change.key for change in chosen)
        started = bench.start(joined(kept, chosen), base)
        if started is None:
            if chosen:
                continue
            return  # nothing is left to try, and the kept changes have been compiled on their own
        trial = bench.finish(started)
        after = blame.suspects(trial.findings.errors, trial.translation)
        helpful = [change for change in chosen if _helped(change, places, after)]
        yield trial, len(helpful) == len(chosen)
        kept = joined(kept, helpful)
        if len(helpful) == len(chosen):
            places, base, options = after, trial, changes.of(trial) if after else []
        else:
            unhelped = {line for change in chosen if change not in helpful for line in change.pins}
            places = {
                place: suspects
                for place, suspects in places.items()
                if place in after or not unhelped.isdisjoint(suspects)
            }


def cures(options: list[Change], trial: Trial, places: Places) -> Iterator[tuple[float, Change]]:
    """The changes that may remove an error, each with its cost for each error, and the doubt that it can."""
    statements = by_line(trial.translation)
    suspicions = defaultdict(list)
    for place, suspects in places.items():
        for line, suspicion in suspects.items():
            suspicions[line].append((place, suspicion))
    for change in options:
        doubts = {
            place: suspicion.doubt
            for line, pin in change.pins.items()
            for place, suspicion in suspicions[line]
            if _may_cure(pin.candidate.code, statements[line].code, suspicion)
        }
        if doubts:
            yield (min(doubts.values()) + change.cost) / len(doubts), change


def _may_cure(code: str, old: str, suspicion: Suspicion) -> bool:
    new, known = declared(code), declared(old)
    if suspicion.names:  # it must give one of them another type
        return any(new.get(name) != known.get(name) for name in suspicion.names) or bool(
            suspicion.names & {*lex(old)} - known.keys()
        )
    return suspicion.unknown.isdisjoint({*lex(code)} - new.keys())


def _independent(ranked: list[Change], places: Places) -> list[Change]:
    """The best changes of which no two concern one error, so that each can be judged alone."""
    concerns: dict[Line, set[Hashable]] = defaultdict(set)
    for place, suspects in places.items():
        for line in suspects:
            concerns[line].add(place)
    chosen = []
    taken: set[Hashable] = set()
    for change in ranked:
        needed = {each for line in change.pins for each in (line, *concerns[line])}
        if taken.isdisjoint(needed):
            taken |= needed
            chosen.append(change)
    return chosen


def _helped(change: Change, before: Places, after: Places) -> bool:
    """Whether a change removed more errors than it can have caused, and left none on its own lines."""

    def concerned(places: Places, others: Places) -> int:
        return sum(
            not change.pins.keys().isdisjoint(places[place]) for place in places.keys() - others.keys()
        )

    is_clean = all(line.number not in after for line in change.pins)
    return concerned(before, after) > concerned(after, before) and is_clean
