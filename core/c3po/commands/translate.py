"""`c3po translate` and `c3po run`."""

import json
import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from c3po.commands.options import NOT_NEGATIVE, Device, Model, load_translator
from c3po.commands.out_dir import OutDir
from c3po.commands.terminal import progress_bar, report, say
from c3po.errors import C3POError
from c3po.files import decode, read_text
from c3po.program import Convention, Line, Message, Statement, Translation

if TYPE_CHECKING:
    from c3po.project.settings import Project
    from c3po.translator import Translator

Budget = Annotated[
    int | None,
    NOT_NEGATIVE,
    Parameter(help="The most compiler runs to spend on a file; 10 unless given, and 0 never runs one."),
]
Tests = Annotated[Path | None, Parameter(help="Also run candidates on each NAME.in here, against NAME.out.")]
Conventions = Annotated[
    Convention | None,
    Parameter(help="What `to`, `/`, `print a, b` and positions mean; inferred from the file unless given."),
]
_STDIN = Path("-")


def translate(
    *files: Path,
    out_dir: Path | None = None,
    force: bool = False,
    snippet: bool = False,
    budget: Budget = None,
    tests: Tests = None,
    as_json: Annotated[bool, Parameter(name="--json")] = False,
    convention: Conventions = None,
    model: Model = None,
    device: Device = "auto",
) -> int:
    """Translate pseudocode to a C++17 program.

    Parameters
    ----------
    files
        Pseudocode files, or - for standard input. More than one needs --out-dir.
    out_dir
        Write STEM.cpp for each file into this folder, in place of standard output.
    force
        Overwrite files in --out-dir that c3po did not write, or that were edited since.
    snippet
        Only the translated lines: no includes, main, comments or compiler.
    as_json
        Print each line's code, confidence, alternatives and copied tokens.
    """
    from c3po.project.finding import project_of

    misuses = {
        "name a file, or - for standard input": not files,
        "more than one file needs --out-dir": len(files) > 1 and not out_dir,
        "--out-dir needs named files, not -": out_dir and _STDIN in files,
        "--json prints to standard output, so it cannot go with --out-dir": as_json and out_dir,
        "--snippet runs no compiler, so it cannot go with --budget or --tests": snippet and (budget or tests),
    }
    if problem := next((text for text, applies in misuses.items() if applies), None):
        raise C3POError(f"c3po: {problem}")
    _check_tests(tests, budget)
    texts = [_read(file) for file in files]
    projects = [project_of(file) for file in files]
    folder = OutDir(out_dir, list(files), force, "--force overwrites it") if out_dir else None
    translator = load_translator(model, device)

    from c3po.choose.search import UNCHECKED

    status = 0
    for index, (file, text, project) in enumerate(zip(files, texts, projects, strict=True)):
        result = _translate(translator, file, text, project, snippet, budget, tests, convention)
        if folder:
            folder.write(file, result.code)
        else:
            sys.stdout.write(_json(result) if as_json else result.code)
        _report(file, [message for message in result.messages if index == 0 or message != UNCHECKED])
        status = status if result.ok else 1
    return status


def run(
    file: Path,
    /,
    *,
    budget: Budget = None,
    tests: Tests = None,
    convention: Conventions = None,
    model: Model = None,
    device: Device = "auto",
) -> int:
    """Translate, compile and run, with this terminal's input and output and no limits.

    Parameters
    ----------
    file
        A pseudocode file, or - for standard input.
    """
    from c3po.build.compiler import require_compiler
    from c3po.project.finding import project_of

    compiler = require_compiler()
    _check_tests(tests, budget)
    text, project = _read(file), project_of(file)
    result = _translate(load_translator(model, device), file, text, project, False, budget, tests, convention)
    _report(file, result.messages)
    if not result.ok:
        return 1

    from c3po.choose.search import error_messages

    with compiler.build(result.code) as build:
        if build.errors:
            _report(file, error_messages(build.errors, result))
            return 1
        status = subprocess.run([build.program], check=False).returncode
    if status < 0:
        say(f"{_name(file)}: the program was stopped by signal {-status}")
        return 128 - status
    return status


def _check_tests(tests: Path | None, budget: int | None) -> None:
    """Fail before the model loads."""
    if tests:
        if budget == 0:
            raise C3POError("c3po: --tests needs compiler runs, so it cannot go with --budget 0")
        from c3po.build.compiler import require_compiler
        from c3po.build.testing import read_tests

        require_compiler()
        read_tests(tests)


def _name(file: Path) -> str:
    return "<stdin>" if file == _STDIN else str(file)


def _read(file: Path) -> str:
    if file != _STDIN:
        return read_text(file)
    return decode(sys.stdin.buffer.read() if sys.stdin else b"", _name(file))


def _translate(
    translator: "Translator",
    file: Path,
    text: str,
    project: "Project",
    snippet: bool,
    budget: int | None,
    tests: Path | None,
    convention: Convention | None,
) -> Translation:
    try:
        with progress_bar("compiler runs") as progress:
            return translator.translate(
                text,
                snippet=snippet,
                budget=budget,
                tests=tests,
                convention=convention,
                progress=progress,
                project=project,
            )
    except C3POError as error:
        place = _name(file) if error.line is None else f"{_name(file)}:{error.line + 1}"
        raise C3POError(f"{place}: {error}") from error


def _report(file: Path, messages: list[Message]) -> None:
    sys.stdout.flush()  # so that on a terminal the messages come last
    for message in messages:
        report(_name(file), message)


def _json(result: Translation) -> str:
    from c3po.choose.trials import by_line

    document = {
        "ok": result.ok,
        "code": result.code,
        "lines": [_described(line, statement) for line, statement in by_line(result).items() if line.text],
        "messages": [
            {"line": message.line + 1, "severity": message.severity, "text": message.text}
            for message in result.messages
        ],
    }
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"


def _described(line: Line, statement: Statement) -> dict[str, Any]:
    return {
        "line": line.number + 1,
        "text": line.text,
        "code": statement.code,
        "status": statement.status,
        "confidence": round(statement.confidence, 3),
        "copied": statement.candidates[0].copied if statement.candidates else [],
        "phrase": statement.candidates[0].phrase if statement.candidates else "",
        "alternatives": [
            {
                "code": other.code,
                "score": round(other.score, 3),
                "dropped": other.dropped,
                "faults": other.faults,
            }
            for other in statement.candidates
            if other.code != statement.code
        ],
    }
