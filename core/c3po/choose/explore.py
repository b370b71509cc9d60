"""Test-guided search: best first over programs, each one change away from a program that has been tried.

A program's rank is minus the log of the odds that it lies on the way to a right one. What it printed revises
its rank, and also the cost of the same change to any other program.
"""

import heapq
from collections import defaultdict, deque
from collections.abc import Hashable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from itertools import count

from c3po.build.examiner import Findings
from c3po.choose.blame import Blame
from c3po.choose.changes import Changes
from c3po.choose.repair import cures
from c3po.choose.trials import Bench, Change, Trial, by_line, joined
from c3po.program import Line

PARALLEL = 2  # the same on every machine, so that results are too

# What is added to a rank, by how the program compares with its parent.
_BROKE = 4.0  # it no longer compiles
_SAME = 3.0  # it prints the same
_AGAIN = 2.5  # it prints the same as some other program
_DIFFERENT = 0.5
_BETTER = -1.0
_NOTABLE = 0.06  # the least gain in nearness that counts as better
_PER_GAIN = 5.0
_PER_LOSS = 3.0
_KEPT_COST = 0.5  # the share of its cost that a change still bears once it has helped

_UNREPAIRED = 1.5  # the rank of a first draft that does not compile, from which other repairs start
# So that no one program or line takes the whole budget, each trial makes its like a little dearer.
_TRIED_PARENT = 0.03
_TRIED_LINE = 0.1
_IDLE_LINE = 0.4  # the change made no difference, so the line may not matter


@dataclass(eq=False)
class _Node:
    trial: Trial
    rank: float


def explore(bench: Bench, changes: Changes, first: Trial, repaired: Trial) -> Iterator[Trial]:
    """`repaired` is the best that the compiler alone made of `first`."""
    frontier = _Frontier(changes, Blame(by_line(first.translation)))
    frontier.add(repaired, 0.0)
    if repaired is not first:
        frontier.add(first, _UNREPAIRED)
    running: deque[tuple[_Node, Change, Future[Trial]]] = deque()
    while True:
        while bench.runs_left and len(running) < PARALLEL and (step := frontier.pop()):
            if started := bench.start(joined(step[0].trial.pins, [step[1]]), step[0].trial):
                running.append((*step, started))
        if not running:
            return
        parent, change, started = running.popleft()
        trial = bench.finish(started)
        yield trial
        frontier.learn(parent, change, trial)


class _Frontier:
    def __init__(self, changes: Changes, blame: Blame) -> None:
        self._changes, self._blame = changes, blame
        # Without a change, an entry stands for all of a node's changes: they are listed when it is reached.
        self._queue: list[tuple[float, int, _Node, float, Change | None]] = []
        self._order = count()
        self._surcharges: dict[Hashable, float] = {}
        self._weariness: dict[Line, float] = defaultdict(float)
        self._behaviours: set[str] = set()

    def add(self, trial: Trial, rank: float) -> None:
        self._behaviours.add(trial.findings.behaviour)
        heapq.heappush(self._queue, (rank + 1, next(self._order), _Node(trial, rank), 0.0, None))

    def pop(self) -> tuple[_Node, Change] | None:
        while self._queue:
            known, _, node, cost, change = heapq.heappop(self._queue)
            if change is None:
                for cost, option in self._options(node.trial):
                    self._push(node, cost, option)
            elif self._priority(node, cost, change) > known + 0.1:
                self._push(node, cost, change)
            else:
                return node, change
        return None

    def learn(self, parent: _Node, change: Change, trial: Trial) -> None:
        before, after = parent.trial.findings, trial.findings
        step, self._surcharges[change.key] = _judged(
            change, before, after, after.behaviour in self._behaviours
        )
        is_idle = not after.errors and after.behaviour == before.behaviour
        for line in change.pins:
            self._weariness[line] += (_IDLE_LINE if is_idle else _TRIED_LINE) / len(change.pins)
        parent.rank += _TRIED_PARENT
        self.add(trial, parent.rank + step)

    def _options(self, trial: Trial) -> Iterator[tuple[float, Change]]:
        options = self._changes.of(trial)
        if errors := trial.findings.errors:
            return cures(options, trial, self._blame.suspects(errors, trial.translation))
        return ((change.cost, change) for change in options)

    def _priority(self, node: _Node, cost: float, change: Change) -> float:
        weariness = min(self._weariness[line] for line in change.pins)
        return node.rank + cost + self._surcharges.get(change.key, 0) + weariness

    def _push(self, node: _Node, cost: float, change: Change) -> None:
        heapq.heappush(
            self._queue, (self._priority(node, cost, change), next(self._order), node, cost, change)
        )


def _judged(change: Change, before: Findings, after: Findings, is_known: bool) -> tuple[float, float]:
    """How far a program ranks behind its parent, and what its change costs in addition from now on."""
    cost, gain = change.cost, after.nearness - before.nearness
    if after.errors and before.errors:
        return (_KEPT_COST * cost if after.bad_lines < before.bad_lines else cost + _BROKE), 0.0
    if after.errors:
        return cost + _BROKE, _BROKE
    if before.errors:  # any output at all is a little near
        return _KEPT_COST * cost - _PER_GAIN * max(gain - 0.3, 0) + _AGAIN * is_known, 0.0
    if after.behaviour == before.behaviour:
        return cost + _SAME, _SAME / 3
    if change.is_harmless and gain >= 0:  # it made a difference, so it was needed
        return _BETTER - _PER_GAIN * gain, _BETTER
    if is_known:
        return cost + _AGAIN, _PER_LOSS * max(-gain, 0)
    if gain > _NOTABLE:
        return _KEPT_COST * cost + _BETTER - _PER_GAIN * gain, _BETTER
    return cost + _DIFFERENT - _PER_LOSS * gain, -_PER_LOSS * gain
