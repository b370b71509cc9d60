"""Take times, and print them as rows."""

import statistics
import time
from collections.abc import Callable, Sequence


def seconds(action: Callable[..., object], *arguments: object, **options: object) -> float:
    start = time.perf_counter()
    action(*arguments, **options)
    return time.perf_counter() - start


def show(title: str, figure: str) -> None:
    print(f"  {title:62}{figure}", flush=True)


def show_times(title: str, times: Sequence[float], peer: float | None = None) -> float:
    """Prints the median, and returns it. `peer` is the peer's median for a line."""
    median = statistics.median(times)
    figure = f"{median * 1000:,.1f} ms" if median < 1 else f"{median:.2f} s"
    if len(times) >= 20:
        figure += f"; 95th percentile {statistics.quantiles(times, n=20)[-1] * 1000:,.1f} ms"
    show(
        title,
        figure + (f"; {peer / median:.0f} times the peer's speed" if peer else "") + f" (n={len(times)})",
    )
    return median
