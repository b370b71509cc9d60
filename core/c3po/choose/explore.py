"""Test-guided search: try whole programs in order of their total score."""

import heapq
from collections.abc import Iterator
from itertools import count

from c3po.choose.trials import Bench, Change, Draft, Trial, by_line, changes_to

PARALLEL = 2  # the same on every machine, so that results are too

# What a change costs on top of its score once it has been seen alone. It may still help beside another.
_DID_NOT_COMPILE = 6.0
_DID_NOT_HELP = 2.0


def explore(bench: Bench, first: Trial, base: Trial) -> Iterator[Trial]:
    """Trials of changes to `base`, which compiles but fails a test, likeliest first."""
    statements = by_line(base.draft.translation)
    options = []
    for line, original in by_line(first.draft.translation).items():
        # A line that was repaired has lost its candidates, and the others have theirs for the repaired scope.
        options += changes_to(line, original if line in base.draft.changes else statements[line])
    costs = [option.cost for option in options]
    order = count()
    queue: list[tuple[float, int, frozenset[int]]] = []
    seen: set[frozenset[int]] = set()

    def total(chosen: frozenset[int]) -> float:
        return sum(costs[index] for index in chosen)

    def widen(chosen: frozenset[int]) -> None:
        lines = {options[index].line for index in chosen}
        for index, option in enumerate(options):
            if option.line not in lines and (wider := chosen | {index}) not in seen:
                seen.add(wider)
                heapq.heappush(queue, (total(wider), next(order), wider))

    widen(frozenset())
    while queue and bench.runs_left:
        batch: dict[frozenset[int], Draft] = {}
        while queue and bench.runs_left and len(batch) < PARALLEL:
            cost, _, chosen = heapq.heappop(queue)
            if total(chosen) > cost:
                heapq.heappush(queue, (total(chosen), next(order), chosen))
                continue
            draft = bench.draft([*base.draft.changes.values(), *(options[index] for index in chosen)])
            if bench.claim(draft):
                batch[chosen] = draft
        for chosen, trial in zip(batch, bench.run(list(batch.values())), strict=True):
            yield trial
            if len(chosen) == 1:
                (index,) = chosen
                costs[index] = _revised(options[index], trial, base)
            if not trial.errors:
                widen(chosen)


def _revised(change: Change, trial: Trial, base: Trial) -> float:
    if trial.errors:
        return change.cost + _DID_NOT_COMPILE
    if trial.failure and base.failure:
        if trial.failure.index > base.failure.index:
            return change.cost / 2
        if trial.failure.index < base.failure.index or trial.failure == base.failure:
            return change.cost + _DID_NOT_HELP
    return change.cost
