"""Walks a tree of lines and picks the C++ of each.

What the model sees of a line depends on the declarations above it, and inferred types on the uses below.
So the walk is repeated: each pass decodes the lines whose view changed in one batch, until nothing changes.
"""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace

from c3po.choose.around import NOTHING, Around, around_each
from c3po.choose.checks import is_cpp
from c3po.choose.confidence import assess
from c3po.choose.inference import Inference, infer
from c3po.choose.mending import is_better, lost_words, mended, noted, with_word
from c3po.choose.ranking import BREAKABLE, Place, Ranked, rank
from c3po.classify.classifier import Classifier
from c3po.cpp.declarations import declare
from c3po.cpp.scope import Scope
from c3po.cpp.syntax import lex, parse_line
from c3po.generate.beam import Effort
from c3po.generate.generator import Readings
from c3po.generate.vocabulary import Query
from c3po.lines import QUICK, THOROUGH, WIDE, LineModel
from c3po.phrases.applying import Taught
from c3po.program import Candidate, Convention, Line, Statement, walk
from c3po.read.surroundings import Cues, cues_of_tree
from c3po.read.tokens import tokenise
from c3po.recent import Recent

_PASSES = 8
_PROSE = 0.9


@dataclass
class Selector:
    model: LineModel
    classifier: Classifier
    outer: Scope
    convention: Convention
    known: Recent[Statement]  # lines that were chosen before in the same surroundings
    snippet: bool = False  # the lines go into an existing file
    names_exist: bool = False  # that file is not at hand, so its names are not known
    taught: Taught | None = None  # the project's phrases
    wide: bool = False  # a line that is not sure gets more alternatives
    outside: Around = NOTHING  # the code of the file that the lines go into
    # By earlier passes. A large file would overflow the caches that outlive it.
    seen: dict[Hashable, Statement] = field(default_factory=dict)
    _around: Mapping[int, Around] = field(default_factory=dict)
    _cues: Mapping[Line, Cues] = field(default_factory=dict)
    _readings: dict[Query, Readings] = field(default_factory=dict)

    @property
    def effort(self) -> Effort:
        return QUICK if self.snippet else THOROUGH

    def select(self, lines: list[Line], pins: Mapping[Line, str]) -> tuple[list[Statement], Inference]:
        """A pinned line gets the given code, whatever the model prefers."""
        if self.model.generator.sees == "text and code" and not self._around:
            self._around = around_each(self._select(lines, {})[0], self.outside)
            self.seen.clear()
        return self._select(lines, pins)

    def _select(self, lines: list[Line], pins: Mapping[Line, str]) -> tuple[list[Statement], Inference]:
        # Only SPoC's style has whole programs to learn the cues from.
        self._cues = cues_of_tree(lines) if self.convention == "spoc" else {}
        inference = Inference()
        codes: dict[Line | None, str] = {}
        # A guessed type would steer the model to lines that confirm it, so guesses wait for the evidence.
        guess = False
        for number in range(_PASSES if len(lines) > 1 or any(line.body for line in lines) else 0):
            draft = _Pass(self, inference, codes, pins, waiting=[])
            statements = draft.run(lines)
            latest = {statement.line: statement.code for statement in walk(statements)}
            if draft.waiting:
                self._readings |= self.model.read(draft.waiting, self.effort)
            is_stable = latest == codes and not draft.waiting
            if is_stable and guess:
                break
            starts_guessing = not guess and (is_stable or number == _PASSES // 2)
            guess |= starts_guessing
            if latest != codes:
                inference, codes = self._infer(statements, guess), latest
            elif starts_guessing:
                inference = inference.guessed()
        statements = _Pass(self, inference, codes, pins, waiting=None).run(lines)
        is_settled = codes == {statement.line: statement.code for statement in walk(statements)}
        return statements, inference if is_settled else self._infer(statements, guess=True)

    def query(self, line: Line, text: str, scope: Scope, new: str) -> Query:
        tokens = tokenise(text, scope, self.convention, new)
        prompt = self.model.generator.prompt(text, self._around.get(line.number, self.outside))
        return Query(tokens, line.role, self.convention, self._cues.get(line, ()), prompt)

    def readings(self, query: Query, waiting: list[Query] | None) -> Readings | None:
        """With `waiting`, a line that has not been decoded yet joins it instead."""
        if query not in self._readings:
            if waiting is not None and not self.model.remembered(query, self.effort):
                waiting.append(query)
                return None
            self._readings |= self.model.read([query], self.effort)
        return self._readings[query]

    def _infer(self, statements: list[Statement], guess: bool) -> Inference:
        return infer(statements, self.outer, self.convention, snippet=self.snippet, guess=guess)


@dataclass
class _Pass:
    selector: Selector
    inference: Inference
    codes: Mapping[Line | None, str]  # from the pass before
    pins: Mapping[Line, str]
    waiting: list[Query] | None  # None in the last pass, which also ranks the alternatives

    def run(self, lines: list[Line]) -> list[Statement]:
        scope, snippet = self.selector.outer.child(), self.selector.snippet
        self.inference.predeclare(scope)
        return self._block(lines, Place(scope, snippet, snippet, self.selector.names_exist))

    def _block(self, lines: list[Line], place: Place) -> list[Statement]:
        statements = []
        for line in lines:
            statement = self._statement(line, place)
            is_seen = (
                bool(line.body) or line is not lines[-1] or place.scope.parent is not self.selector.outer
            )
            body = self.inference.assume(statement.code, line, place.scope) if is_seen else place.scope
            statement.is_block = bool(line.body) or parse_line(statement.code).is_head
            if line.body:
                may_break = (
                    place.may_break or not statement.code or not BREAKABLE.isdisjoint(lex(statement.code))
                )
                statement.body = self._block(line.body, Place(body, False, may_break, place.names_exist))
            statements.append(statement)
            if line.text:
                may_be_else = not statement.code or any(
                    "if" in lex(each.code) for each in [statement, *statement.body[-1:]]
                )
                place = replace(place, may_be_else=may_be_else)
        return statements

    def _statement(self, line: Line, place: Place) -> Statement:
        if line in self.pins:
            return self._afresh(line, place)
        key = line, self._defined_by(line), place.fingerprint(), self.waiting is None
        if not (statement := self.selector.seen.get(key)):
            waiting = len(self.waiting or ())
            statement = self._afresh(line, place)
            if len(self.waiting or ()) == waiting:
                self.selector.seen[key] = statement
        return replace(statement, body=list(statement.body))

    def _afresh(self, line: Line, place: Place) -> Statement:
        if not line.text or is_cpp(line, place.scope):
            return Statement(line.text, "verbatim", line)
        taught = self.selector.taught
        if taught and (statement := taught(line, place, replace(self, waiting=None, pins={})._modelled)):
            return _pinned(statement, self.pins[line]) if line in self.pins else statement
        return self._modelled(line, place)

    def _modelled(self, line: Line, place: Place) -> Statement:
        selector, is_draft = self.selector, self.waiting is not None
        if is_draft and line in self.pins:
            return Statement(self.pins[line], "doubtful", line)
        query = selector.query(line, line.text, place.scope, self._defined_by(line))
        effort = selector.effort, selector.wide and not is_draft, is_draft
        key = line.text, query, effort, place.fingerprint()
        if not (statement := selector.known.get(key) or self._chosen(line, query, place)):
            return Statement(self.codes.get(line, ""), "doubtful", line)
        statement = replace(selector.known.keep(key, statement), line=line, body=[])
        return _pinned(statement, self.pins[line]) if line in self.pins else statement

    def _chosen(self, line: Line, query: Query, place: Place) -> Statement | None:
        """None while the line waits to be decoded."""
        model = self.selector.model
        if len(query.tokens) > (limit := model.generator.longest):
            reason = f"it has {len(query.tokens)} words and symbols, and the limit is {limit}"
            return Statement("", "untranslated", confidence=0.0, reasons=(reason,))
        readings = self.selector.readings(query, self.waiting)
        is_draft = self.waiting is not None
        if readings is None:
            return None
        margin = 0 if is_draft else self.selector.effort.margin
        ranked = rank(query, readings, place, margin)
        if not ranked or ranked[0].candidate.faults or ranked[0].candidate.dropped:
            # A sound reading may lie further down than a quick search goes.
            ranked = rank(query, model.read([query], THOROUGH)[query], place, margin)
        text, query, ranked = self._mended(line, query, ranked, place, margin)
        statement = assess(line, query, ranked, model.generator.calibration)
        if statement.status == "doubtful" and self._is_prose(statement, text, place.scope):
            statement = replace(
                statement,
                code="",
                status="untranslated",
                reasons=("it reads as a title or a remark; if so, start it with //",),
            )
        if self.selector.wide and not is_draft and statement.status != "sure":
            wider = rank(query, model.read([query], WIDE)[query], place, WIDE.margin)
            known = {each.code for each in statement.candidates}
            statement.candidates += tuple(r.candidate for r in wider if r.candidate.code not in known)
        return replace(statement, line=None)  # a line would keep its whole file alive

    def _mended(
        self, line: Line, query: Query, ranked: list[Ranked], place: Place, margin: float
    ) -> tuple[str, Query, list[Ranked]]:
        """Where the best reading loses a word, the line is also read with that word's likely spelling."""
        model = self.selector.model
        for word in lost_words(query, ranked):
            if meant := mended(word, place.scope, model.generator.words):
                text = with_word(line.text, word, meant)
                other = self.selector.query(line, text, place.scope, "")
                again = rank(other, model.read([other], THOROUGH)[other], place, margin)
                if again and word not in lost_words(other, again) and is_better(again[0], ranked):
                    return text, other, [*(noted(each, word, meant) for each in again), *ranked]
        return line.text, query, ranked

    def _is_prose(self, statement: Statement, text: str, scope: Scope) -> bool:
        is_weak = bool(statement.reasons) or statement.confidence < 0.5
        return (
            is_weak
            and self.selector.convention != "spoc"
            and self.selector.classifier.judge(text, scope).prose > _PROSE
        )

    def _defined_by(self, line: Line) -> str:
        """The function or record that a line defines: in scope from the start, but new to the model."""
        fragment = parse_line(self.codes.get(line, ""))
        if fragment.kind not in ("function_definition", "struct_specifier", "class_specifier"):
            return ""
        own = Scope()
        declare(fragment.code, own)
        return next(iter(own.names()), "")


def _pinned(statement: Statement, code: str) -> Statement:
    others = tuple(each for each in statement.candidates if each.code != code)
    chosen = next((each for each in statement.candidates if each.code == code), Candidate(code, 0.0))
    doubt = min(statement.confidence, 1 - statement.confidence)
    return replace(
        statement,
        code=code,
        status="doubtful",
        confidence=doubt,
        candidates=(chosen, *others),
        reasons=chosen.faults,
        is_pinned=True,
    )
