"""`c3po teach` and `c3po phrases`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from c3po.commands.terminal import printable, say
from c3po.errors import C3POError
from c3po.files import read_text, write_atomically

if TYPE_CHECKING:
    from c3po.phrases.phrase import Phrase

Text = Annotated[str, Parameter(allow_leading_hyphen=True)]


def teach(pseudocode: Text, code: Text, /) -> None:
    """Teach this project a phrase, from one example.

    Parameters
    ----------
    pseudocode
        One line. What it shares with the code becomes slots, unless {braces} name them.
    code
        Its C++: statements, an expression without a semicolon, or the head of a block.
    """
    from c3po.phrases.teaching import add, phrase_from
    from c3po.project.finding import NAME, find_settings

    try:
        phrase = phrase_from(pseudocode, code)
    except C3POError as error:
        raise C3POError(f"c3po: {error}") from error
    path = find_settings(Path.cwd()) or Path.cwd() / NAME
    replaced = add(path, phrase)
    _show(phrase)
    print(printable(f"slots: {', '.join(phrase.slots) or 'none'}"))
    print(printable(f"saved as {'an' if phrase.kind == 'expression' else 'a'} {phrase.kind} in {path}"))
    for each in replaced:
        if (each.pattern, each.line) != (phrase.pattern, phrase.line):
            say(f"c3po: it replaces '{each.pattern}', which gave `{each.line}`")


def list_phrases() -> None:
    """Show this project's phrases."""
    from c3po.project.finding import project_of

    phrases = project_of(Path.cwd()).phrases
    for phrase in phrases:
        _show(phrase)
    if not phrases:
        say("c3po: this project has no phrases; `c3po teach` adds one")


def forget(pseudocode: Text, /) -> None:
    """Remove a phrase.

    Parameters
    ----------
    pseudocode
        As it was taught, or as `c3po phrases list` shows it.
    """
    from c3po.phrases import teaching
    from c3po.project.finding import NAME, find_settings

    path = find_settings(Path.cwd())
    if path is None:
        raise C3POError(f"c3po: there is no {NAME} here or above")
    for phrase in teaching.forget(path, pseudocode):
        print(printable(f"forgot {phrase.pattern}"))


def mine(folder: Path, /, *, out: Path | None = None) -> None:
    """Collect comments and the code under them, to review and then pass to `c3po train`.

    Parameters
    ----------
    folder
        A folder of C++ files.
    out
        Write this new file, in place of standard output.
    """
    from c3po.phrases.mining import samples, sources
    from c3po.phrases.pairs import HEADER, Sample, written

    if not folder.is_dir():
        raise C3POError(f"{folder}: not a folder")
    if out and out.exists():
        raise C3POError(f"{out}: exists already, and may hold your review; choose another name")
    found: list[Sample] = []
    for path in sources(folder):
        try:
            found += samples(read_text(path), path)
        except C3POError as error:
            say(f"{error}; the file is left out")
    text = HEADER + "".join(map(written, found))
    if out:
        write_atomically(out, text.encode(errors="backslashreplace"))
    else:
        print(text, end="")
    say(f"c3po: found {len(found)} pair{'s' * (len(found) != 1)}")


def _show(phrase: "Phrase") -> None:
    print(printable(phrase.pattern))
    for line in phrase.code.strip().expandtabs(4).split("\n"):
        print(printable(f"    {line}"))
