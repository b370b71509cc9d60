"""The order of a program's parts: what stands at file scope, the prototypes, and `main`."""

import re
from dataclasses import replace

from c3po.choose.declarations.forms import is_definition, is_function, is_loose, is_prototype, parameter_list
from c3po.choose.declarations.model import Program, Site
from c3po.cpp.syntax import child, lex, parse_line, parts, text
from c3po.program import Statement, walk


def rebuild(sites: list[Site], program: Program, skip: set[Site]) -> list[Statement]:
    """The edited statements, with the declarations that were added among them."""
    lambdas = {function.site for function in program.all_functions() if function.is_lambda}

    def build(level: list[Site]) -> list[Statement]:
        statements: list[Statement] = []
        for site in level:
            statements += map(Statement, site.before)
            if site not in skip or level is sites:
                code = site.code + ";" * (site in lambdas and not site.fragment.is_head)
                statements.append(replace(site.statement, code=code, body=build(site.body)))
            statements += map(Statement, site.after)
        return statements

    return build(sites)


class Arrangement:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.functions = {
            each.site: each for each in program.all_functions() if not each.is_method and not each.is_lambda
        }
        self.main = program.main.site if program.main else None
        self.has_nested = any(site.function for site in self.functions)
        self.is_complete = self.main is not None and not any(map(is_loose, program.roots))
        self.outer = {
            site for site in walk(program.roots) if self._is_outer(site)
        }  # those that go to file scope
        for site in reversed(program.roots):  # a comment goes with what follows it
            previous = site.previous
            if previous and site in self.outer and not previous.fragment.nodes and not is_loose(previous):
                self.outer.add(previous)
        self.calls = {*filter(self._calls_main, program.roots)} if self.main else set()

    def run(self) -> list[Statement]:
        for (site, node), function in self.program.returns.items():
            if function is None and not parts(node):
                site.replace(node, "return 0;")
        heads: list[Statement] = []
        bodies: list[Statement] = []
        comments: list[Statement] = []
        in_order = self.is_complete and not self._needs_moving()
        for site in walk(self.program.roots):
            heads += map(Statement, site.exported)
            if site in self.outer and not (site is self.main and not self.is_complete):
                comments += rebuild([site], self.program, self.outer)
                if site.fragment.nodes or site is self.program.roots[-1]:
                    is_late = any(map(is_function, site.fragment.nodes)) or is_prototype(site)
                    (bodies if is_late and not in_order else heads).extend(comments)
                    comments = []
        if not self.is_complete:
            bodies += [*comments, self._main()]
        return self._with_prototypes(heads + bodies)

    def _is_outer(self, site: Site) -> bool:
        if site.parent is None:
            return self.is_complete or site.is_global or is_definition(site)
        if site.scope.record:
            return False
        # A type that is defined in `main` stays there only while no function has to leave it.
        is_nested_type = (
            is_definition(site) and not any(map(is_function, site.fragment.nodes)) and self.has_nested
        )
        return site in self.functions or (is_nested_type and not is_prototype(site))

    def _needs_moving(self) -> bool:
        """Whether a program that has its own `main` uses something before declaring it."""
        if any(site.exported or (site in self.outer and site.parent) for site in walk(self.program.roots)):
            return True
        order = {site: index for index, site in enumerate(walk(self.program.roots))}
        for variable in self.program.variables:
            if variable.is_global and any(
                order[use.site] < order[variable.uses[0].site] for use in variable.uses
            ):
                return True
        seen: set[str] = set()
        for site in walk(self.program.roots):
            if (
                site.fragment.kind == "struct_specifier"
                and text(child(site.fragment.nodes[-1], "name")) in seen
            ):
                return True
            seen.update(lex(site.statement.code))
        return False

    def _calls_main(self, site: Site) -> bool:
        """Python's `main()`, alone or under its guard."""
        words = " ".join(
            word for each in walk([site]) for word in lex(each.statement.code) if word not in "{}"
        )
        return (
            re.fullmatch(r"(if \( true \) )?(main \( \)|(return |exit \( )main \( \)( \))?) ;", words)
            is not None
        )

    def _main(self) -> Statement:
        roots = self.program.roots
        turn = next((site for site in roots if site in self.calls), self.main)
        body: list[Statement] = []
        head = Statement("int main()", is_block=True)
        for site in roots:
            if site is turn and self.main:
                head = rebuild([self.main], self.program, self.outer)[-1]
                body += self._body_of(head, is_last=not any(map(is_loose, roots[roots.index(site) + 1 :])))
            if site in self.calls:
                body += [
                    replace(each.statement, code="", body=[], is_block=False)
                    for each in walk([site])
                    if each.statement.line and each.statement.line.comment
                ]
            elif site not in self.outer:
                body += rebuild([site], self.program, self.outer)
        entries = [each for each in self.functions.values() if each.name.lower() == "main" and not each.calls]
        if self.main is None:
            body += [Statement(f"{each.name}();") for each in entries if not each.required]
        return replace(head, code=head.code.partition("{")[0].strip(), body=body, is_block=True)

    def _body_of(self, main: Statement, is_last: bool) -> list[Statement]:
        inline = main.code.partition("{")[2].rpartition("}")[0].strip()
        body = [replace(main, code=inline)] if inline else main.body
        return body[:-1] if body and body[-1].code == "return 0;" and not is_last else body

    def _with_prototypes(self, statements: list[Statement]) -> list[Statement]:
        heads: dict[str, list[tuple[int, Statement]]] = {}
        first_use: dict[str, int] = {}
        written: dict[str, int] = {}
        for index, statement in enumerate(statements):
            name, is_definition_ = _function_name(statement.code)
            if is_definition_:
                heads.setdefault(name, []).append((index, statement))
            elif name:
                written.setdefault(name, index)
            for each in walk([statement]) if is_definition_ or not name else ():
                for word in lex(each.code):
                    first_use.setdefault(word, index)
        added: dict[int, list[Statement]] = {}
        edited = {each.name for site, each in self.functions.items() if site.code != site.statement.code}
        for name, found in heads.items():
            first = first_use[name] if name.isidentifier() and name != "main" else len(statements)
            if name in written and name in edited and len(found) == 1:
                statements[written[name]].code = _prototype(found[0][1])
            if first < found[0][0] and first < written.get(name, len(statements)):
                while first and not statements[first - 1].code:
                    first -= 1
                added.setdefault(first, []).extend(Statement(_prototype(head)) for _, head in found)
        return [
            each for index, statement in enumerate(statements) for each in (*added.get(index, ()), statement)
        ]


def _function_name(code: str) -> tuple[str, bool]:
    """The function that a line defines or declares, and whether it defines it."""
    nodes = parse_line(code).nodes
    node = (
        parts(nodes[0])[-1] if nodes and nodes[0].type == "template_declaration" else next(iter(nodes), None)
    )
    listed = parameter_list(node) if node and node.type in ("function_definition", "declaration") else None
    return text(
        child(listed and listed.parent, "declarator")
    ), node is not None and node.type == "function_definition"


def _prototype(head: Statement) -> str:
    """The prototype of a function. Default arguments move to it from the definition."""
    fragment = parse_line(head.code)
    listed = parameter_list(fragment.nodes[0])
    prototype = head.code[: fragment.span(listed)[1] if listed else None] + ";"
    for part in reversed(parts(listed)):
        if part.type == "optional_parameter_declaration":
            start, end = fragment.span(part.children[-3])[1], fragment.span(part)[1]
            head.code = head.code[:start] + head.code[end:]
    return prototype
