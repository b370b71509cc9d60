"""Lines go in, and their possible readings come out."""

from collections.abc import Callable, Iterable, Sequence

from c3po.generate.beam import Effort
from c3po.generate.generator import Generator, Readings
from c3po.generate.vocabulary import Query
from c3po.recent import Recent

GREEDY = Effort(1, 0.0)
QUICK = Effort(4, 3.5)  # for somebody who waits in an editor
THOROUGH = Effort(6, 9.0)
WIDE = Effort(20, 10.0)  # for a search, on the doubtful lines of a program that has failed
_REMEMBERED = 3000  # lines


class LineModel:
    """Runs a generator on a device. If that is a GPU and it fails, the CPU takes over for good."""

    def __init__(self, generator: Generator, device: str, notify: Callable[[str], None]) -> None:
        self.generator, self.device = generator, device
        self._notify = notify
        self._known = Recent[Readings](_REMEMBERED)
        self._is_placed = device == "cpu"  # a GPU starts where its failure is handled
        if self._is_placed:
            generator.place(device)

    def remembered(self, query: Query, effort: Effort) -> Readings | None:
        return self._known.get((query, effort))

    def read(self, queries: Iterable[Query], effort: Effort) -> dict[Query, Readings]:
        found = {query: self.remembered(query, effort) for query in queries}
        if new := [query for query, readings in found.items() if readings is None]:
            for query, readings in zip(new, self._generate(new, effort), strict=True):
                found[query] = self._known.keep((query, effort), readings)
        return {query: readings for query, readings in found.items() if readings is not None}

    def _generate(self, queries: Sequence[Query], effort: Effort) -> list[Readings]:
        try:
            if not self._is_placed:
                self.generator.place(self.device)
                self._is_placed = True
            return self.generator.read(queries, effort)
        except (RuntimeError, AssertionError) as error:  # PyTorch raises both for a GPU that fails
            if self.device == "cpu" or isinstance(error, RecursionError):
                raise
            cause = str(error).strip().partition("\n")[0][:160]
            self._notify(f"the {self.device} device failed, so the CPU is used from now on ({cause})")
            self.device, self._is_placed = "cpu", False
            return self._generate(queries, effort)
