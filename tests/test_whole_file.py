import pytest

from c3po.editing import Document, apply
from c3po.editing.describing import summary
from c3po.editing.whole_file import translate_file
from c3po.translator import Translator

MACROS = """\
DIAGNOSTIC_PUSH()
namespace a { namespace b {
REGISTER_TYPE(std::map)
REGISTER_TYPE(std::set)

// Adds one to n.
template <typename T>
LIB_CONSTEXPR inline void
bump(T& n)
{
    TRACE_SCOPE(n)
    // add 1 to n
    n++;
    // n--;
}

class API_EXPORT Box final {
 public:
  API_INLINE size_t size() const
  { return 0; }
};

// return the size
API_EXPORT int size() {
    return 0;
}
}}
"""


@pytest.fixture(scope="module")
def translator():
    return Translator(device="cpu")


def translated(translator, text, **options):
    return apply(text, translate_file(translator, Document(text, **options)).edits)


def test_each_part_sees_what_those_above_it_declare(translator):
    text = "void f(int a) {\n  read a\n}\n\nvoid g() {\n  // read m\n  m++;\n  while m > 0\n    read m\n}\n"
    assert translated(translator, text) == (
        "#include <iostream>\n\nvoid f(int a) {\n  std::cin >> a;\n}\n\nvoid g() {\n"
        "  // read m\n  int m = 0;\n  std::cin >> m;\n  m++;\n  while (m > 0) {\n    std::cin >> m;\n  }\n}\n"
    )


def test_no_line_is_in_two_edits(translator):
    text = "#include <iostream>\nvoid f(int n) {\n  // while n > 0\n    read n\n}\n"
    assert translated(translator, text) == text.replace("read n", "std::cin >> n;")


def test_real_cpp_is_left_alone(translator):
    assert translate_file(translator, Document(MACROS)) is None
    assert translate_file(translator, Document("")) is None
    assert translate_file(translator, Document("// nothing\n", language="pseudo")) is None


@pytest.mark.parametrize("language", ["cpp", "pseudo"])
def test_pseudocode_alone_becomes_a_program(translator, language):
    text = "read n\r\nwhile n > 0\r\n    read n\r\n"
    program = translator.translate(text, budget=0).code
    assert "int main()" in program
    assert translated(translator, text, language=language) == program.replace("\n", "\r\n")


def test_a_stray_statement_does_not_turn_a_cpp_file_into_a_program(translator):
    assert translate_file(translator, Document("int n;\nread n\nprint n\n")) is None


def test_doubt_is_marked_and_no_pseudocode_is_lost(translator):
    too_long = "print " + " plus ".join(f"x{i}" for i in range(150))
    text = f"void f(int n) {{\n  read n\n  print missing + n\n  {too_long}\n}}\n"
    found = translate_file(translator, Document(text))
    assert f";  // print missing + n  // c3po: check\n  {too_long}\n" in apply(text, found.edits)
    assert (
        summary(found)
        == "translated 2 lines. Check 1 line marked 'c3po: check'. 1 line could not be translated."
    )
