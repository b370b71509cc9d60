import runpy
from pathlib import Path

measure = runpy.run_path(str(Path(__file__).parent.parent / "benchmarks" / "memory.py"))["measure"]


def test_closed_documents_and_answered_requests_leave_memory_flat():
    # The files are large, so keeping one from each of the last 12 rounds would cost at least 6 MB.
    (_, warm), *_, (_, last) = measure(160, samples=4, padding="/*" + "x" * 500_000 + "*/\n")
    assert last - warm < 4
