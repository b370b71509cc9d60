"""Test-guided search: best first over programs, each one change away from a program that has been tried.

A program's rank is minus the log of the odds that it lies on the way to a right one. What it printed revises
its rank, and also the cost of the same change to any other program.
"""

import heapq
from collections import Counter, deque
from collections.abc import Hashable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from itertools import count

from c3po.choose.blame import Blame
from c3po.choose.changes import Changes
from c3po.choose.repair import cures
from c3po.choose.trials import Bench, Change, Trial, by_line, joined
from c3po.program import Line

PARALLEL = 2  # the same on every machine, so that results are too

_BROKE = 4.0
_SAME = 4.0
_DIFFERENT = 0.5
_PER_GAIN = 5.0
_PER_LOSS = 3.0
_KEPT_COST = 0.5
_BETTER = 1.0
_NOTABLE = 0.06
_IDLE_LINE = 0.4
_AGEING = 0.03
_UNREPAIRED = 1.5
_AGAIN = 2.5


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
        self._idle: Counter[Line] = Counter()  # changes to the line that made no difference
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
        gain = after.nearness - before.nearness
        step, surcharge = change.cost, 0.0
        if after.errors and before.errors:
            is_nearer = len({e.line for e in after.errors}) < len({e.line for e in before.errors})
            step = _KEPT_COST * step if is_nearer else step + _BROKE
        elif after.errors:
            step, surcharge = step + _BROKE, _BROKE
        elif before.errors:
            step = (
                _KEPT_COST * step
                - _PER_GAIN * max(gain - 0.3, 0)
                + _AGAIN * (after.behaviour in self._behaviours)
            )
        elif after.behaviour == before.behaviour:
            step, surcharge = step + _SAME, _SAME / 2
            self._idle.update(change.pins.keys() if len(change.pins) == 1 else ())
        elif change.is_harmless and gain >= 0:
            step, surcharge = -_BETTER - _PER_GAIN * max(gain, 0), -_BETTER
        elif after.behaviour in self._behaviours:
            step, surcharge = step + _AGAIN, _PER_LOSS * max(-gain, 0)
        elif gain > _NOTABLE:
            step, surcharge = _KEPT_COST * step - _BETTER - _PER_GAIN * gain, -_BETTER
        else:
            step, surcharge = step + _DIFFERENT - _PER_LOSS * gain, -_PER_LOSS * gain
        self._surcharges[change.key] = surcharge
        parent.rank += _AGEING
        self.add(trial, parent.rank + step)

    def _options(self, trial: Trial) -> Iterator[tuple[float, Change]]:
        options = self._changes.of(trial)
        if errors := trial.findings.errors:
            return cures(options, trial, self._blame.suspects(errors, trial.translation))
        return ((change.cost, change) for change in options)

    def _priority(self, node: _Node, cost: float, change: Change) -> float:
        idle = min(self._idle[line] for line in change.pins)
        return node.rank + cost + self._surcharges.get(change.key, 0) + _IDLE_LINE * idle

    def _push(self, node: _Node, cost: float, change: Change) -> None:
        heapq.heappush(
            self._queue, (self._priority(node, cost, change), next(self._order), node, cost, change)
        )
