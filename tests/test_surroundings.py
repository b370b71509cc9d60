from c3po.read.layout import read_layout
from c3po.read.surroundings import CUES, cues_of_tree

PROGRAM = """\
declare show with integer k as argument
    print k
int main()
    for i = 1 to n inclusive
        if i is odd
            print i
        else
            print 0
    print "done"
    print a new line
"""


def cues_by_text(text):
    return {line.text: cues for line, cues in cues_of_tree(read_layout(text)[0]).items()}


def test_a_line_knows_its_place_and_what_follows():
    found = {text: cues[2:] for text, cues in cues_by_text(PROGRAM).items()}
    assert found["int main()"] == ("<place top>", "<line end >")
    assert found["print k"] == ("<place function>", "<line end >")
    assert found["if i is odd"] == ("<place loop before else>", "<line end later>")
    assert found["print i"] == ("<place loop>", "<line end later>")
    assert found['print "done"'] == ("<place main>", "<line end next>")


def test_every_line_knows_its_writers_habits():
    found = cues_by_text(PROGRAM)
    assert {cues[:2] for cues in found.values()} == {("<marks in>", "<starts 1>")}
    assert {cue for cues in found.values() for cue in cues} <= set().union(*CUES)
