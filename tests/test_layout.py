# ruff: noqa: E501
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from c3po.errors import C3POError
from c3po.program import walk
from c3po.read.layout import read_layout

ROLES = {"until": "^", "case": "@", "field": "."}


def shape(lines):
    """A tree on one line: bodies in «», siblings parted by |, comments after #, roles as in ROLES."""
    return " | ".join(
        ROLES.get(line.role, "")
        + line.text
        + (f"#{line.comment}" if line.comment else "")
        + (f" «{shape(line.body)}»" if line.body or line.role == "head" else "")
        for line in lines
    )


def read(text):
    lines, messages = read_layout(text.replace("¶", "\n"))
    return shape(lines), [(message.line, message.severity) for message in messages]


# In each pair, the text has ¶ for its line ends.
INDENTATION = r"""
  read n¶  for i = 1 to n¶     if i is odd¶		print i¶    print n¶  print 0
read n | for i = 1 to n «if i is odd «print i» | print n» | print 0

for x in xs:¶    if x:¶	print x¶    print 1
for x in xs: «if x: «print x» | print 1»

if x¶    print YES¶        print a newline¶    print each x while it lasts¶        print x
if x «print YES | print a newline | print each x while it lasts «print x»»

start the loop¶    x++¶loop again while x < 9
start the loop «x++» | ^loop again while x < 9

read n¶ print n
read n | print n

if x > 0: print x¶else: print 0¶print 1
if x > 0: print x | else: print 0 | print 1

int main()¶    if s is (¶        print )¶    print *¶    k++¶    print it's "a¶    end if statement¶    return 0;
int main() «if s is ( «print )» | print * | k++ | print it's "a | end if statement | return 0;»

declare f taking int s¶    if s is 0¶        end function¶    while true¶        if s¶            end loop¶        stop
declare f taking int s «if s is 0 «end function» | while true «if s «end loop» | stop»»

visit taking s¶    for each t¶        visit(t)¶    end function¶print 1
visit taking s «for each t «visit(t)» | end function» | print 1

for i = 0 to n¶    if a¶        print x if b¶        else¶            y = 1¶    else¶        do the following¶            z = 1
for i = 0 to n «if a «print x if b | else «y = 1»» | else «do the following «z = 1»»»

for j ← 2 to n¶    do k ← j¶       if k > 0¶          then a ← 1¶               b ← 2¶          else a ← 3¶               b ← 4¶       k ← 0
for j ← 2 to n do «k ← j | if k > 0 then «a ← 1 | b ← 2» | else «a ← 3 | b ← 4» | k ← 0»

if a¶    x = 1¶else if b¶    x = 2¶else x = 3¶    y = 4
if a «x = 1» | else if b «x = 2» | else «x = 3 | y = 4»

if a¶   then x ← 1¶   else if b¶           then x ← 2¶           else x ← 3¶print x
if a then «x ← 1» | else if b then «x ← 2» | else x ← 3 | print x

if a then x ← 1¶    else x ← 2
if a then x ← 1 | else x ← 2
"""

MARKERS = r"""
FOR i ← 1 TO 3¶IF i > 1 THEN¶OUTPUT i¶ELSE IF i = 0 THEN¶OUTPUT 1¶ELSE¶OUTPUT 0¶END IF¶NEXT i¶OUTPUT 9
FOR i ← 1 TO 3 «IF i > 1 THEN «OUTPUT i» | ELSE IF i = 0 THEN «OUTPUT 1» | ELSE «OUTPUT 0»» | OUTPUT 9

IF a¶  THEN¶    IF b¶      THEN¶        x ← 1¶    ENDIF¶  ELSE¶    x ← 2¶ENDIF
IF a THEN «IF b THEN «x ← 1»» | ELSE «x ← 2»

while a¶do¶if b then x := 1 fi¶if c, print c¶if d¶y := 2¶fi¶od¶z := 3
while a do «if b then x := 1 | if c, print c | if d «y := 2»» | z := 3

while a¶    x = 1¶y = 2¶  endwhile¶z = 3
while a «x = 1 | y = 2» | z = 3

function f(x)¶  for i in 1..x¶    if i > 2 then return i end if¶    y = 1¶  end¶end¶print f(2)
function f(x) «for i in 1..x «if i > 2 then return i | y = 1»» | print f(2)

PROCEDURE P(n : INTEGER)¶OUTPUT n¶ENDPROCEDURE¶FUNCTION F() RETURNS INTEGER¶RETURN 1¶ENDFUNCTION¶CALL P(F())
PROCEDURE P(n : INTEGER) «OUTPUT n» | FUNCTION F() RETURNS INTEGER «RETURN 1» | CALL P(F())

program Demo;¶begin¶if a then begin¶x := 1;¶end else begin¶x := 2;¶end;¶while b do¶y := 1;¶z := 2;¶end.
#program Demo; | if a then «x := 1;» | else «x := 2;» | while b do «y := 1;» | z := 2;

procedure p(a: integer);¶begin¶  for i := 1 to a do¶  begin¶    x := 1;¶  end;¶end;¶p(1);
procedure p(a: integer); «for i := 1 to a do «x := 1;»» | p(1);

if a then¶  x = 1¶else if b then¶  x = 2¶endif¶endif
if a then «x = 1» | else if b then «x = 2»

while a¶  if b then x = 1¶  endif¶  y = 1¶  endwhile¶z = 1
while a «if b then x = 1 | y = 1» | z = 1

if a then¶x = 1¶else x = 2¶y = 2¶endif
if a then «x = 1» | else «x = 2 | y = 2»

n times¶if a, b and c are equal¶print a¶endif¶end
n times «if a, b and c are equal «print a»»

while a do¶begin¶  if b then¶    x := 1¶end;¶y := 2
while a do «if b then «x := 1»» | y := 2

TYPE Point¶DECLARE x : REAL¶DECLARE y : REAL¶ENDTYPE¶type = 1
TYPE Point «.DECLARE x : REAL | .DECLARE y : REAL» | type = 1
"""

BRACES = r"""
if (a) {¶x++;¶} else if (b) { y++;¶z++; }¶else¶{¶    w++;¶}
if (a) «x++;» | else if (b) «y++; | z++;» | else «w++;»

REPEAT 3 TIMES¶{¶  IF (a)¶  {¶    DISPLAY (a)¶  }¶}¶REPEAT UNTIL (b)¶{¶}
REPEAT 3 TIMES «IF (a) «DISPLAY (a)»» | REPEAT UNTIL (b) «»

struct P {¶public:¶  int x;¶  int f() {¶    return x;¶  }¶};¶do {¶  x++;¶} while (x < 3);
struct P «public: | .int x; | int f() «return x;»» | do «x++;» | ^while (x < 3);

int main() {¶for (;;)¶if (a)¶x++;¶else¶y++;¶z++;¶{¶int q;¶}¶}
int main() «for (;;) «if (a) «x++;» | else «y++;»» | z++; |  «int q;»»

void f() {¶  if (a)¶    x++;¶#ifdef D¶  if (b) { y++; }¶#endif¶}
void f() «if (a) «x++;» | #ifdef D | if (b) { y++; } | #endif»
"""

REPEATS = r"""
repeat¶  x = 1¶  // again¶until x > 0¶until y¶  y = 1
repeat «x = 1 | #again» | ^until x > 0 | until y «y = 1»

REPEAT¶REPEAT¶INPUT x¶UNTIL x > 0¶UNTIL x > 5¶OUTPUT x
REPEAT «REPEAT «INPUT x» | ^UNTIL x > 0» | ^UNTIL x > 5 | OUTPUT x

while a¶  do¶    x = 1¶  while x < 3¶  while y¶    y = 0
while a «do «x = 1» | ^while x < 3 | while y «y = 0»»

do¶while a¶x = 1¶endwhile¶while b¶print x
do «while a «x = 1»» | ^while b | print x

repeat until x > 3¶  x = x + 1¶while y, print y
repeat until x > 3 «x = x + 1» | while y, print y
"""

SWITCHES = r"""
CASE OF c¶  '+' : x ← 1¶  1 TO 5 : x ← 2¶           y ← 3¶  ':' : IF a THEN¶      x ← 4¶    ENDIF¶  OTHERWISE OUTPUT "?"¶ENDCASE¶z ← 1
CASE OF c «@'+' : «x ← 1» | @1 TO 5 : «x ← 2 | y ← 3» | @':' : «IF a THEN «x ← 4»» | @OTHERWISE «OUTPUT "?"»» | z ← 1

CASE OF c¶1 : x ← 1¶2 : x ← 2¶y ← 3¶OTHERWISE : x ← 0¶ENDCASE
CASE OF c «@1 : «x ← 1» | @2 : «x ← 2 | y ← 3» | @OTHERWISE : «x ← 0»»

switch x¶case 1:¶case 2:¶    if a¶        y = 1¶    otherwise¶        y = 2¶default: y = 3¶print y
switch x «@case 1: | @case 2: «if a «y = 1» | otherwise «y = 2»» | @default: «y = 3»» | print y

case x¶  when 3 then print a¶  when 4, 5¶    print b¶  else¶    print c¶end
case x «@when 3 then «print a» | @when 4, 5 «print b» | @else «print c»»

switch (k) {¶case Kind::A: {¶  f();¶  break;¶}¶default:¶  g();¶}
switch (k) «@case Kind::A: «f(); | break;» | @default: «g();»»

match x:¶    case 1 | 2:¶        y = 1¶    case _:¶        y = 2
match x: «@case 1 | 2: «y = 1» | @case _: «y = 2»»
"""

STEPS = r"""
Step 1: Start¶Step 2: read n¶Step 3: while n > 0¶    3.1 print n¶    3.2 n = n - 1¶Step 10: print 0¶Step 11: Stop
read n | while n > 0 «print n | n = n - 1» | print 0

1. for each x¶1.1 if x¶1.1.1 print x¶1.2 print 1¶2. print 2
for each x «if x «print x» | print 1» | print 2

8) a = 1¶9) b = 1¶10) if a¶11)   c = 1¶12) d = 1
a = 1 | b = 1 | if a «c = 1» | d = 1

SUM(A)¶1  s = 0¶2  for x in A¶3      s = s + x¶4  return s¶¶TWICE(x)¶1  return 2 * x
SUM(A) «s = 0 | for x in A «s = s + x» | return s» | TWICE(x) «return 2 * x»

 9: a = 1¶10: if a then¶11:    b = 1¶12: end if
a = 1 | if a then «b = 1»

1. read n¶   read m¶2. for each x¶   print x¶print n¶3. if n¶   a. print m
read n | read m | for each x «print x» | print n | if n «print m»

```text¶- read n¶- if n¶  • print n¶* print 0¶```
read n | if n «print n» | print 0

n. m = int¶(b) is less than c
n. m = int | (b) is less than c

for each x:¶- print x¶- print 1¶print 2
for each x: «print x | print 1» | print 2
"""

FRAMES = r"""
Algorithm: Sum of digits¶Input: n¶Output: the sum¶BEGIN¶  if n¶    STOP¶  print n¶END
#Algorithm: Sum of digits | #Input: n | #Output: the sum | if n «STOP» | print n

Leap years¶==========¶START¶Input: y¶Output: y + 1¶STOP
#Leap years | Input: y | Output: y + 1

# Title¶Algorithm Foo(a, b)¶  Require: a list of numbers¶  return a¶end Foo¶print Foo(1, 2)
#Title | Algorithm Foo(a, b) «#Require: a list of numbers | return a» | print Foo(1, 2)

Program Foo¶    read n¶    print n¶End Program
#Program Foo | read n | print n
"""

COMMENTS = r"""
x = 1 // the start¶/* one¶ * two */ y = 2 /* b */ + 3¶-- c¶z = 3 ▷ d¶--z¶#include <map> // e
x = 1#the start | #one | y = 2 + 3#two b | #c | z = 3#d | --z | #include <map>#e

h = (a + b) // 2  # half¶n //= 10¶q = a // b¶print(a // size)¶t = 0 // total¶print "a // b # c"
h = (a + b) // 2#half | n //= 10 | q = a // b | print(a // size) | t = 0#total | print "a // b # c"

// sums¶t = a // count¶m = n // 2¶i = 1 // 1-based
#sums | t = a#count | m = n // 2 | i = 1#1-based

if c is # then print #¶print # and a newline¶print a # the first
if c is # then print # | print # and a newline | print a#the first

if a:¶    x = 1¶    # inside¶# outside¶y = 1
if a: «x = 1 | #inside» | #outside | y = 1
"""

CONTINUATIONS = r"""
xs = [1,¶      2]¶y = a +¶    b¶z = a \¶  * b¶w = (a¶     - b)
xs = [1, 2] | y = a + b | z = a * b | w = (a - b)

if a and¶   b = 1 then¶  print a,¶    b¶endif
if a and b = 1 then «print a, b»

if (a &&¶    b) {¶  cout << a¶       << b;¶}
if (a && b) «cout << a << b;»

sort(b, e, [](int a, int b) {¶  // larger first¶  if (a) {¶    return true;¶  }¶  return a > b;¶});¶print a
sort(b, e, [](int a, int b) { if (a) { return true; } return a > b; });#larger first | print a

int g[2][2] = {¶  {1, 2}, // top¶  {3, 4}¶};¶auto f = [&](int a)¶{¶  return a;¶};¶enum E {¶  A,¶  B¶};
int g[2][2] = { {1, 2}, {3, 4} };#top | auto f = [&](int a) { return a; }; | enum E { A, B };

x = max(a, b¶if x > (1¶  print x)¶print y
x = max(a, b | if x > (1 «print x)» | print y
"""

GROUPS = [INDENTATION, MARKERS, BRACES, REPEATS, SWITCHES, STEPS, FRAMES, COMMENTS, CONTINUATIONS]


@pytest.mark.parametrize(
    ("text", "tree"), [case.split("\n") for group in GROUPS for case in group.strip("\n").split("\n\n")]
)
def test_layouts(text, tree):
    assert read(text) == (tree, [])


@pytest.mark.parametrize(
    ("text", "messages"),
    [
        ("WHILE a¶IF b THEN¶x ← 1¶ELSE¶x ← 2¶ENDWHILE", [(1, "error")]),
        ("BEGIN¶IF b THEN¶x ← 1¶y ← 1¶END", [(1, "error")]),
        ("x ← 1¶IF b THEN¶x ← 1¶y ← 1", [(1, "error")]),
        ("WHILE a¶  IF b THEN¶    x ← 1¶  y ← 1¶ENDWHILE", [(1, "warning")]),
        ("x = 1¶endif", [(1, "error")]),
        ("if (a) {¶x++;¶}¶}", [(3, "error")]),
        ("while (a) {¶if (b) {¶x++;¶}", [(0, "error")]),
        ("while (a) {¶  if (b) {¶    x++;¶}", [(1, "warning")]),
        ("def f():¶  if a:¶  x = 1", [(1, "error")]),
    ],
)
def test_broken_blocks_are_reported_on_their_line(text, messages):
    assert read(text)[1] == messages


def test_docstrings_are_comments():
    text = 'def f():¶  """One."""¶  """Two¶  more.¶  """¶  return 1'
    assert read(text) == ("def f(): «#One. | #Two | #more. | return 1»", [])


def test_a_missing_marker_is_named():
    _, [message] = read_layout("WHILE a\nIF b THEN\nx ← 1\nENDWHILE")
    assert message.text == "missing ENDIF for 'IF b THEN': close the block, or indent its body"


def test_lines_keep_their_numbers():
    lines, _ = read_layout("\ufeffa = (1,\r\n  2)\r\n\r\nif a {\r\n} else {\r\n\u00a0\u00a0b = 1\r\n}")
    assert [(line.number, line.text) for line in walk(lines)] == [
        (0, "a = (1, 2)"),
        (3, "if a"),
        (4, "else"),
        (5, "b = 1"),
    ]


def nested(levels):
    return "".join(f"{'  ' * depth}if a\n" for depth in range(levels)) + "  " * levels + "x = 1"


def test_limits():
    assert read_layout("") == ([], [])
    assert len(list(walk(read_layout(nested(200))[0]))) == 201
    for text, reason in [(nested(201), "200 levels"), ("x" * 2001, "2,000"), ("é\n" * 2_000_000, "5 MB")]:
        with pytest.raises(C3POError, match=reason):
            read_layout(text)


PIECES = """if @ then|else|else @ = 1|endif|end|begin|{|}|} else {|while @|do|then|repeat|until @|switch @|case @:|1. @
|@ = (|@ +|// @|/* @|@ */|for @ in @|next|stop|struct @|- @|print "@|function @()|@ : @|public:|Input: @|"""


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.tuples(st.integers(0, 5), st.sampled_from(PIECES.replace("\n", "").split("|"))), max_size=12)
)
def test_no_text_is_lost_whatever_the_layout(rows):
    text = "\n".join(" " * indent + piece.replace("@", f"name{i}_") for i, (indent, piece) in enumerate(rows))
    kept = " ".join(line.text + " " + line.comment for line in walk(read_layout(text)[0]))
    assert sorted(re.findall(r"name\d+_", kept)) == sorted(re.findall(r"name\d+_", text))
