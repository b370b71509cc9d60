"""A model-written C++ project with idioms of its own, for benchmarks/finetune.py."""

import random
from pathlib import Path

HEADER = """#include <string>
#include <vector>
struct Order { int id(); int age(); double notional(); void Amend(int, int); bool IsOpen(); };
struct Book { void Retire(int, int); void Place(Order, int); Order Top(int); void Halt(int);
              int Depth(int); };
struct Account { void Debit(double, int); void Credit(double, int); double Headroom(); void Freeze(int); };
struct Channel { void Publish(std::string bytes); void Ack(int); bool Drain(int); };
struct Gauge { void Observe(double); void Tick(); };
struct Latch {};
struct Guard { Guard(Latch&); };
const int kNow = 0, kBid = 1, kAsk = 2, kMaxAge = 3, kFees = 4, kTimeout = 5, kGoodTillCancel = 6;
void AuditLog(int, std::string);
void RaiseAlarm(std::string text);
std::string Encode(Order);
double ToCents(double);
int NextSequence();
"""

# For each slot: its type, the names in the training files, and those in the held-out files.
SLOTS = {
    "o": ("Order", "order quote fill parent child resting", "ticket incoming leg oldest"),
    "b": ("Book", "book ledger venue primary lit", "market auction darkPool"),
    "a": ("Account", "account client house buyer", "seller broker desk"),
    "c": ("Channel", "feed wire uplink session", "gateway peer outbox"),
    "g": ("Gauge", "latency fills spread", "rejects slippage"),
    "l": ("Latch", "latch gate stateLock", "barrier bookLock"),
    "n": ("int", "qty lots seq shares volume", "units remaining clip"),
    "x": ("double", "amount fee cost premium", "rebate margin charge"),
    "s": ("std::string", "reason note text why", "detail cause"),
    "v": ("std::vector<Order>", "orders pending batch", "backlog stops"),
}

# The code, and the ways in which the project's comments word it.
IDIOMS = {
    "{b}.Retire({o}.id(), kNow);": "retire {o} from {b}|pull {o} out of {b}|take {o} off {b}",
    "{b}.Place({o}, kGoodTillCancel);": "rest {o} on {b}|post {o} to {b}",
    "{o} = {b}.Top(kBid);": "{o} is the best bid of {b}|take the best bid in {b} as {o}",
    "{o} = {b}.Top(kAsk);": "{o} is the best offer of {b}|take the best offer in {b} as {o}",
    "{b}.Halt(kNow);": "halt {b}|suspend trading on {b}",
    "{n} = {b}.Depth(kBid) + {b}.Depth(kAsk);": "{n} is the full depth of {b}|size up {b} into {n}",
    "{o}.Amend({n}, kNow);": "amend {o} to {n}|resize {o} to {n}",
    "if ({o}.age() > kMaxAge) return;": "bail out if {o} is stale|give up when {o} has expired",
    "if (!{o}.IsOpen()) RaiseAlarm({s});": "alarm with {s} unless {o} is open|if {o} is shut, page with {s}",
    "{a}.Debit(ToCents({x}), kFees);": "bill {a} for {x}|charge {x} to {a}",
    "{a}.Credit(ToCents({x}), kFees);": "refund {x} to {a}|reimburse {a} with {x}",
    "if ({o}.notional() > {a}.Headroom()) {a}.Freeze(kNow);": (
        "freeze {a} if it cannot afford {o}|risk check {o} against {a}"
    ),
    "{c}.Publish(Encode({o}));": "broadcast {o} on {c}|send {o} down {c}",
    "{c}.Ack({n});": "acknowledge {n} on {c}|confirm {n} to {c}",
    "while ({c}.Drain(kTimeout)) {g}.Tick();": "drain {c}, counting in {g}|empty {c} and meter it with {g}",
    "{g}.Observe({x});": "record {x} in {g}|sample {x} into {g}",
    "{g}.Tick();": "bump {g}|tick {g}",
    "Guard guard({l});": "hold {l}|take {l} for this scope",
    "AuditLog({o}.id(), {s});": "audit {o} with {s}|journal {s} against {o}",
    "{n} = NextSequence();": "allocate a sequence number into {n}|stamp {n}",
    "for (auto& each : {v}) {b}.Retire(each.id(), kNow);": "retire all of {v} from {b}|sweep {v} off {b}",
    "{x} += {o}.notional();": "accrue {o} into {x}|add the notional of {o} to {x}",
}


def write_project(folder: Path, pairs: int, held_out: bool) -> None:
    """Files of ten functions, each with one comment. Held-out files have other variable names."""
    rng = random.Random(held_out)
    folder.mkdir(parents=True)
    (folder / "exchange.h").write_text(HEADER)
    functions = []
    for number in range(pairs):
        code, wordings = rng.choice(list(IDIOMS.items()))
        used = {slot: about for slot, about in SLOTS.items() if f"{{{slot}}}" in code}
        names = {slot: rng.choice(about[1 + held_out].split()) for slot, about in used.items()}
        parameters = ", ".join(f"{used[slot][0]}& {name}" for slot, name in names.items())
        comment = rng.choice(wordings.split("|")).format(**names)
        functions.append(
            f"void Step{number}({parameters}) {{\n    // {comment}\n    {code.format(**names)}\n}}\n"
        )
    for start in range(0, pairs, 10):
        text = "\n".join(['#include "exchange.h"\n', *functions[start : start + 10]])
        (folder / f"steps{start // 10}.cpp").write_text(text)
