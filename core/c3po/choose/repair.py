"""Compiler-guided search: try other candidates for the lines that the errors point at."""

from collections import defaultdict
from collections.abc import Iterator

from c3po.choose.blame import Blame, Suspects, declared
from c3po.choose.trials import Bench, Change, Trial, by_line, changes_to
from c3po.program import Line

_Places = dict[int | str, Suspects]
_DROPS_PART = 100.0  # tried after everything else, and only where tests can vouch for the result


def repair(bench: Bench, first: Trial) -> Iterator[tuple[Trial, bool]]:
    """Each trial, and whether its changes all helped. Ends with one that compiles, if it finds one.

    A trial changes one line for each independent error. The changes that removed their error are kept.
    """
    statements = by_line(first.draft.translation)
    blame = Blame(statements)
    untried = {
        line: [
            change for change in changes_to(line, statement) if bench.tests or not change.candidate.dropped
        ]
        for line, statement in statements.items()
    }
    # Without tests an untranslated line stays so, and the errors that it may cause are left alone.
    gaps = {line for line, found in statements.items() if found.status == "untranslated" and not bench.tests}
    kept: list[Change] = []
    places = blame.suspects(first.errors, first.draft.translation)
    while places and bench.runs_left:
        ranked = []
        curable = {place: suspects for place, suspects in places.items() if gaps.isdisjoint(suspects)}
        for line, (doubt, names) in _pooled(curable).items():
            now = statements[line].code
            ranked += [
                (doubt + change.cost + _DROPS_PART * bool(change.candidate.dropped), change)
                for change in untried.get(line, ())
                if not names or _redeclares(change.candidate.code, now, names)
            ]
        changes = _independent([change for _, change in sorted(ranked, key=lambda pair: pair[0])], places)
        for change in changes:
            untried[change.line].remove(change)
        draft = bench.draft([*kept, *changes])
        if not bench.claim(draft):
            if changes:
                continue
            return  # nothing is left to try, and the kept changes have been compiled on their own
        (trial,) = bench.run([draft])
        after = blame.suspects(trial.errors, draft.translation)
        helpful = [change for change in changes if _helped(change, places, after)]
        yield trial, len(helpful) == len(changes)
        kept += helpful
        if len(helpful) == len(changes):
            places = after
        else:
            unhelped = {change.line for change in changes if change not in helpful}
            places = {
                place: suspects
                for place, suspects in places.items()
                if place in after or not unhelped.isdisjoint(suspects)
            }


def _pooled(places: _Places) -> dict[Line, tuple[float, set[str]]]:
    """For each suspect, its doubt and the names in question. A line that explains many errors comes early."""
    found = defaultdict(list)
    for suspects in places.values():
        for line, suspicion in suspects.items():
            found[line].append(suspicion)
    return {
        line: (
            min(one.doubt for one in several) / len(several),
            {name for one in several for name in one.names} if all(one.names for one in several) else set(),
        )
        for line, several in found.items()
    }


def _redeclares(code: str, old: str, names: set[str]) -> bool:
    """Whether `code` may give one of the names another type than `old` does."""
    new, known = declared(code), declared(old)
    return any(name not in known or new.get(name) != known[name] for name in names)


def _independent(ranked: list[Change], places: _Places) -> list[Change]:
    """The best changes of which no two concern one error, so that each can be judged alone."""
    concerns = defaultdict(set)
    for place, suspects in places.items():
        for line in suspects:
            concerns[line].add(place)
    chosen = []
    taken: set[int | str] = set()
    for change in ranked:
        if taken.isdisjoint(concerns[change.line]):
            taken |= concerns[change.line]
            chosen.append(change)
    return chosen


def _helped(change: Change, before: _Places, after: _Places) -> bool:
    """Whether a change removed more errors than it can have caused, and left none on its own line."""
    removed = sum(change.line in suspects for place, suspects in before.items() if place not in after)
    caused = sum(change.line in suspects for place, suspects in after.items() if place not in before)
    return removed > caused and change.line.number not in after
