"""Taught phrases, from the example to the C++, with the shipped model."""

import pytest

from c3po import Translator
from c3po.choose.completion import complete_snippet
from c3po.cpp.declarations import declare
from c3po.cpp.scope import Scope
from c3po.errors import C3POError
from c3po.phrases.phrase import Phrasebook
from c3po.phrases.teaching import phrase_from
from c3po.program import Line
from c3po.project.settings import Project

RETIRE = ("retire order from book", "book.Retire(order.id(), kNow);")
EXAMPLES = [
    RETIRE,
    ("order is stale", "order.age() > kLimit"),
    ("the fee for order", "Fee(order) + kBase"),
    ("the oldest order of book", "book.Oldest()"),
    ("scale total by factor", "total = total * factor;"),
    ("audit amount", "Audit(-amount, amount);"),
    ("require condition", "CHECK(condition);"),
    ("mirror a onto b and back to a", "Mirror(b, a);"),
    (
        "drop key from cache",
        "auto it = cache.find(key);  // may be absent\nif (it != cache.end()) {\n  cache.erase(it);\n}",
    ),
    ("for each live order in book", "for (auto& order : book.Live()) {"),
    ("add order to book", "book.Add(order);"),
    ("note a failure", "g_failures++;\ng_last = Now();"),
    ("halve x into y", "y = x / 2;"),
    ("flush if dirty", "if (dirty) Flush();"),
]
DECLARED = """Order x; Order quote; Order* p; Book book; Book ledger; vector<Order> orders; vector<int> xs;
int n; int k; int total; int errorCount; bool done; map<int, int> seen; string name; Order* it;"""


def project_with(*examples):
    return Project(phrases=Phrasebook(phrase_from(*example) for example in examples))


PROJECT = project_with(*EXAMPLES)


@pytest.fixture(scope="module")
def translator():
    return Translator(device="cpu")


@pytest.fixture
def scope():
    scope = Scope()
    declare(DECLARED.replace("\n", " "), scope)
    return scope


@pytest.fixture
def chosen(translator, scope):
    return lambda text, project=PROJECT: translator.choose([Line(0, text)], scope, project=project)[0][0]


@pytest.mark.parametrize(
    ("pseudocode", "code", "pattern"),
    [
        (*RETIRE, "retire {order} from {book}"),
        ("// 3. Retire the order from book", RETIRE[1], "Retire the {order} from {book}"),
        ("retire orders[i] from book", "book.Retire(orders[i]);", "retire {orders[i]} from {book}"),
        ("retire orders[i]", "Retire(orders[i], i);", "retire {orders}[{i}]"),
        ("retry job 3 times", "Retry(job, 3);", "retry {job} {3} times"),
        ('warn "late" about x', 'Warn("late", x);', 'warn {"late"} about {x}'),
        ("tick from 1 to n", "for (int i = 1; i <= n; i += 1) Tick();", "tick from 1 to {n}"),
        ("trace order", 'Trace("order", order);', "trace {order}"),
        ("shuffle deck", "shuffle(deck.begin(), deck.end(), rng);", "shuffle {deck}"),
        ("log message", "log.write(message);", "log {message}"),
        ("lock the mutex", "lock_guard<Mutex> lock(mutex);", "lock the {mutex}"),
        ("the price of order", "price[order]", "the price of {order}"),
        ("order is stale", "order.stale()", "{order} is stale"),
        ("make a copy of a", "Copy(a);", "make a copy of {a}"),
        ("retire {order} from book", RETIRE[1], "retire {order} from book"),
        ("flush the log", "Flush();", "flush the log"),
    ],
)
def test_slots(pseudocode, code, pattern):
    assert phrase_from(pseudocode, code).pattern == pattern


@pytest.mark.parametrize(
    ("pseudocode", "code", "reason"),
    [
        ("retire order", "Retire(order", "not C\\+\\+"),
        ("retire order", "", "not C\\+\\+"),
        ("retire order", "#if X\nRetire(order);\n#endif", "preprocessor"),
        ("retire {quote}", "Retire(order);", "not in the code"),
        ("retire {order", "Retire(order);", "pair up"),
        ("{a} {b}", "a.f(b);", "needs a word"),
        ("", "f();", "one line"),
        ("end if", "f();", "marks a block"),
        ("open a\nclose a", "f(a);", "one line"),
        ("ring \x07", "f();", "control"),
    ],
)
def test_refused_examples(pseudocode, code, reason):
    with pytest.raises(C3POError, match=reason):
        phrase_from(pseudocode, code)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("retire quote from ledger", "ledger.Retire(quote.id(), kNow);"),
        ("retire book from x", "x.Retire(book.id(), kNow);"),
        ("Retire the quote from the ledger.", "ledger.Retire(quote.id(), kNow);"),
        ("retire orders[n + 1] from book", "book.Retire(orders[n + 1].id(), kNow);"),
        ("retire *p from book", "book.Retire((*p).id(), kNow);"),
        ("retire orders.back() from book", "book.Retire(orders.back().id(), kNow);"),
        ("retire the oldest order of book from ledger", "ledger.Retire(book.Oldest().id(), kNow);"),
        ("scale n by k + 1", "n = n * (k + 1);"),
        ("scale error count by 2.5", "errorCount = errorCount * 2.5;"),
        ("scale n by the fee for x", "n = n * (Fee(x) + kBase);"),
        ("retire *next(it) from this->book", "this->book.Retire((*next(it)).id(), kNow);"),
        ("scale n by done ? 1 : k", "n = n * (done ? 1 : k);"),
        ("audit -n", "Audit(-(-n), -n);"),
        ("audit n - k", "Audit(-(n - k), n - k);"),
        ('require name != "retire x from book"', 'CHECK(name != "retire x from book");'),
        ("require n > 0 && done", "CHECK(n > 0 && done);"),
        ("mirror n onto k and back to n", "Mirror(k, n);"),
        ("drop n from seen", "auto it = seen.find(n); if (it != seen.end()) { seen.erase(it); }"),
        ("for each live bid in ledger do", "for (auto& bid : ledger.Live())"),
        (
            "for each live bid in book, retire bid from ledger",
            "for (auto& bid : book.Live()) { ledger.Retire(bid.id(), kNow); }",
        ),
        ("add quote to ledger", "ledger.Add(quote);"),
    ],
)
def test_a_phrase_alone_is_sure(chosen, text, code):
    statement = chosen(text)
    assert (statement.code, statement.status) == (code, "sure")


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("scale n by the size of xs", "n = n * xs.size();"),
        ("scale n by k plus 1", "n = n * (k + 1);"),
        ("scale n by the sum of k and total", "n = n * (k + total);"),
        ("scale n by len(xs)", "n = n * xs.size();"),
        ("retire the last element of orders from book", "book.Retire(orders.back().id(), kNow);"),
        ("require n is greater than 0", "CHECK(n > 0);"),
        ("if x is stale, retire x from book", "if (x.age() > kLimit) book.Retire(x.id(), kNow);"),
        ("if n > 0 and orders[n] is stale, return", "if (n > 0 && orders[n].age() > kLimit) return;"),
        ("set n to 2 * the fee for x", "n = 2 * (Fee(x) + kBase);"),
        ("set n to the fee for x + the fee for quote", "n = Fee(x) + kBase + (Fee(quote) + kBase);"),
        ("if n > 0, note a failure", "if (n > 0) { g_failures++; g_last = Now(); }"),
        ("if n > 0 then flush if done else audit n", "if (n > 0) { if (done) Flush(); } else Audit(-n, n);"),
        ("retire x from book if n > 0", "if (n > 0) book.Retire(x.id(), kNow);"),
    ],
)
def test_with_the_model(chosen, text, code):
    statement = chosen(text)
    assert (statement.code, statement.reasons) == (code, ())
    assert statement.candidates[0].phrase
    assert "taughtPart" not in repr(statement.candidates)


@pytest.mark.parametrize(
    "text",
    [
        "retire x",
        "retire x to book",
        "retire from book",
        "retired x from book",
        "do not retire x from book",
        "never retire x from book",
        "don't retire x from book",
        "if done, do not retire x from book",
        "we should retire x from book",
        "retire x from book later",
        "retire x from book at noon",
        "retire x from book in batches",
        "retire x from book of records",
        "retire x from book for good",
        "retire x from book is slow",
        "retire x from book, eventually",
        "retire x from book and ledger",
        "retire x from book or ledger",
        "retire x from book?",
        "retire x and quote from book",
        "retire x, quote from book",
        "retire not x from book",
        "retire nothing from book",
        "retire everything from book",
        "retire them from book",
        "retire all old orders from book",
        "retire the first order from book",
        "retire whatever we no longer need from book",
        'print "retire x from book"',
        "print 'x is stale'",
        "if x is not stale, return",
        "if x isn't stale, return",
        "if x is stale enough, return",
        "print the late fee for x",
        "mirror n onto k and back to total",
        "scale 2 by n",
        "for each live xs[0] in book",
        "add 1 to total",
        "add n to xs",
    ],
)
def test_a_line_that_only_resembles_a_phrase_is_not_captured(chosen, text):
    statement = chosen(text)
    assert not any(candidate.phrase for candidate in statement.candidates)
    assert statement.code == chosen(text, Project()).code


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("audit n++", "`n++` is evaluated more than once"),
        ("audit book.Next()", "`book.Next()` is evaluated more than once"),
        ("retire missing from book", "'missing' is not declared"),
        ("set k to the fee for n + 1", "the phrase takes only 'n'; brackets would let it take more"),
    ],
)
def test_doubts(chosen, text, reason):
    statement = chosen(text)
    assert (statement.status, statement.reasons) == ("doubtful", (reason,))


def test_the_phrase_with_more_words_wins_and_a_tie_is_doubtful(chosen):
    project = project_with(RETIRE, ("retire order from ledger", "Archive(order);"))
    assert chosen("retire x from ledger", project).code == "Archive(x);"
    assert chosen("retire x from book", project).candidates[0].phrase == RETIRE[0]
    project = project_with(
        ("retire order from ledger", "Archive(order);"), ("retire quote from b", "b.Pop();")
    )
    tie = chosen("retire quote from ledger", project)
    assert tie.status == "doubtful"
    assert {each.code for each in tie.candidates} == {"Archive(quote);", "ledger.Pop();"}


def test_a_local_name_clashes_with_nothing(translator):
    code = translator.translate("drop it2 from a\ndrop it2 from b\n", snippet=True, project=PROJECT).code
    assert "auto it = a.find(it2);" in code and "auto it3 = b.find(it2);" in code


def test_the_names_of_a_phrase_are_taken_to_exist(translator, scope):
    result = translator.translate("read n\nif n < 0\n    note a failure\n", budget=0, project=PROJECT)
    assert "    if (n < 0) {\n        g_failures++;\n        g_last = Now();\n    }\n" in result.code
    assert (result.code.count("g_"), result.messages) == (2, [])
    statements, inference = translator.choose([Line(0, "note a failure")], scope, project=PROJECT)
    completed, _ = complete_snippet(statements, scope, inference)
    assert [each.code for each in completed] == ["g_failures++; g_last = Now();"]
    assert scope.lookup("g_last") is None


def test_taught_code_is_kept_in_every_convention(translator):
    text = "n = 7\nhalve n into half\nprint(half)\n"
    code = translator.translate(text, budget=0, convention="python", project=PROJECT).code
    assert "long long half = n / 2;" in code


def test_a_taught_head_takes_its_body(translator):
    text = "for each live bid in book\n    retire bid from ledger\n"
    result = translator.translate(text, snippet=True, project=PROJECT)
    assert result.code == "for (auto& bid : book.Live()) {\n    ledger.Retire(bid.id(), kNow);\n}\n"


def test_a_loop_does_not_hand_a_phrase_copies(translator):
    project = project_with(("expire order", "order.Expire();"))
    scope = Scope()
    declare("vector<Order> orders;", scope)
    statements, inference = translator.choose(
        [Line(0, "for each o in orders, expire o")], scope, project=project
    )
    assert complete_snippet(statements, scope, inference)[0][0].code == "for (auto& o : orders) o.Expire();"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Note a failure.", True),
        ("if x is stale, retire x from book", True),
        ("x is stale", False),
        ("we never retire x from book", False),
        ("if x is stale, the caller has probably forgotten about the deadline", False),
        ("print n", False),
    ],
)
def test_is_taught(translator, scope, text, expected):
    assert translator.is_taught(text, scope, PROJECT) is expected


def test_the_index_offers_few_of_many():
    examples = [(f"verb{a} x noun{b}", f"Do{a}_{b}(x);") for a in range(10) for b in range(10)]
    found = project_with(*examples).phrases.among(["verb3", "y", "noun7"])
    assert [phrase.code for phrase in found] == ["Do3_7(x);"]
