"""Prepares batches in another process, so that the network never waits for Python to make its data."""

import gc
import multiprocessing
import os
import pickle
import random
import signal
import threading
from collections.abc import Generator
from concurrent.futures import ProcessPoolExecutor

from c3po.training.batches import Batch, Batcher
from c3po.training.corpus import Corpus

_CHUNK = 8000  # examples that are sorted into batches together
_source: tuple[Corpus, Batcher]


def feed(
    corpus: Corpus, batcher: Batcher, seed: int, first: int, workers: int
) -> Generator[tuple[int, list[Batch]], None, None]:
    """Numbered chunks of batches from number `first` on. A chunk depends only on the seed and its number."""
    context = multiprocessing.get_context("spawn")
    source = pickle.dumps((corpus, batcher))  # it takes seconds, so not once for each worker
    pool = ProcessPoolExecutor(workers, context, initializer=_start, initargs=(source,))
    try:
        pending = [
            (number, pool.submit(_chunk, f"{seed}/{number}")) for number in range(first, first + workers)
        ]
        while True:
            following = pending[-1][0] + 1
            pending.append((following, pool.submit(_chunk, f"{seed}/{following}")))
            number, chunk = pending.pop(0)
            yield number, chunk.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _start(source: bytes) -> None:
    global _source
    _source = pickle.loads(source)
    gc.freeze()  # or each collection would walk the whole corpus
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_leave_with_parent, daemon=True).start()


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _chunk(seed: str) -> list[Batch]:
    corpus, batcher = _source
    return batcher.batches(corpus.draw(seed), _CHUNK, random.Random(seed))
