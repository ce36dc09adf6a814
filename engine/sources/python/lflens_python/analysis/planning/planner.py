"""Makes steps and a plan from statements, whether those are for LFs or for a script's rows."""

from __future__ import annotations

import ast
import os
from collections.abc import Iterable

from ...plan import VALUE, FileInfo, FunctionInfo, Namespace, Plan, Run, Step, StepKind, digest_of
from ..dependencies.graph import DependencyGraph
from ..dependencies.optional import Selection
from ..dependencies.reachable import Reachable
from ..known_names import SEARCHES, SLICES
from ..syntax.digests import digest_of_code
from ..syntax.expressions import text_of
from ..syntax.facts import Function, function_of
from ..syntax.searches import searches_of
from ..timeline.statements import Scope, Statement
from ..timeline.timeline import StatementTree, Timeline, header_of
from .checks import check_syntax, find_caveats
from .compiling import compile_tree


class Planner:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline, self.graph = timeline, DependencyGraph(timeline)
        self._digests: dict[Statement, str] = {}

    def _plan_of(self, runs: list[Run], selections: list[Selection]) -> Plan:
        timeline = self.timeline
        needed = {each for selection in selections for each in selection.needed}
        running = needed.union(*(selection.optional for selection in selections))
        check_syntax(timeline, needed)
        return Plan(
            files=self._files(running),
            namespaces=[_namespace(scope) for scope in timeline.scopes],
            runs=runs,
            search_path=timeline.finder.folders,
            working_folders=timeline.finder.working_folders,
            script_classes=frozenset(each.node.name for each in self.graph.script_classes),
            caveats=find_caveats(self.graph, running),
            runs_slices=timeline.target is SLICES,
        )

    def _step(self, tree: StatementTree, statements: list[Statement], selection: Selection, kind: StepKind) -> Step:
        """`statements` are those of the tree that the step is there for."""
        root, scope = tree.root, tree.root.scope
        running = [each for each in tree.statements() if each in selection.needed or each in selection.optional]
        names = [name for each in running for name in each.facts.binds if name not in (VALUE, "*")]
        return Step(
            namespace=scope.number,
            code=compile_tree(tree, selection.needed, selection.optional, self._rewrite),
            position=root.position,
            binds=[(scope.owner(name).number, name) for name in names],
            changes=[(owner.owner(path[0]).number, path) for each in statements for owner, path in each.changes],
            surely_changes=frozenset(one.path[0] for each in statements for one in each.facts.changes if one.is_sure),
            passes_to=(root.passes_to[0].number, root.passes_to[1]) if root.passes_to else None,
            kind=kind,
            stored_as=self._stored_as(root) if kind is StepKind.VALUE and len(running) == 1 else "",
        )

    def _rewrite(self, code: ast.Module) -> ast.Module:
        """Lets a subclass change a step's code before it is compiled."""
        return code

    def _stored_as(self, statement: Statement) -> str:
        is_stored = assigns_result_of_call(statement) and Reachable(self.graph, statement).has_side_effects
        return self._digest(self.graph.behind([statement])) if is_stored else ""

    def _digest(self, statements: Iterable[Statement]) -> str:
        """Paid answers are stored under these digests, so the same code must give the same one in every release."""
        ordered = sorted(statements)
        names = [name for each in ordered for name in each.facts.binds]
        # Moving an import or a plain definition changes nothing, unless a name is set twice.
        is_unique = len(names) == len(set(names))
        movable = {each for each in ordered if is_unique and not each.headers and (each.external or each.function)}
        fixed = [self._own_digest(each) for each in ordered if each not in movable]
        return digest_of(" ".join(sorted(map(self._own_digest, movable)) + fixed))

    def _own_digest(self, statement: Statement) -> str:
        if statement not in self._digests:
            node, is_whole = statement.node, statement.is_definition
            known = statement.scope.source.digests.get(node) if is_whole or not hasattr(node, "body") else None
            own = known or digest_of_code(node if is_whole or not node else header_of(node))
            self._digests[statement] = statement.branch + own + (statement.passes_to[1] if statement.passes_to else "")
        return self._digests[statement]

    def _files(self, running: set[Statement]) -> dict[str, FileInfo]:
        call_graph, end = self.timeline.call_graph, self.timeline.now
        makers = [each for each in self.timeline.statements if each.makes_lfs]
        factories = {inner for each in makers for callee in call_graph.run_by(each) for inner in callee.function.family}
        files = {}
        for source, module in {scope.source: scope.module for scope in self.timeline.scopes}.items():
            defined = [function for each in running if each.scope.source is source for function in each.facts.functions]
            used = {inner.node.lineno for function in defined for inner in function.family}
            file = files[source.code_name] = FileInfo(source.path, source.positions, {})
            for index, node in source.functions.items():
                if node.lineno in used:
                    function = function_of(node)
                    lf_sites = call_graph.lf_sites(function, module, end) if function in factories else 0
                    file.functions[index] = _function_info(function, module, lf_sites)
        return files


def assigns_result_of_call(statement: Statement) -> bool:
    is_assignment = isinstance(statement.node, ast.Assign) and not (statement.facts.changes or statement.passes_to)
    return is_assignment and bool(statement.facts.calls)


def _function_info(function: Function, module: Scope, lf_sites: int) -> FunctionInfo:
    firsts = [(call, text_of(call.arguments[0])) for call in function.calls if call.arguments]
    literals = [(call, text) for call, text in firsts if text is not None]
    changed = {change.path[0] for change in function.changes if change.is_sure}
    changes_globals = bool(changed - function.own_names or function.assigned_outside)
    # The first parameter is the row, unless it is `self`. The others are resources, which outlast the call.
    resources = {"self", *[each.arg for each in ast.walk(function.node.args) if isinstance(each, ast.arg)][1:]}
    has_nonlocal = any(isinstance(node, ast.Nonlocal) for node in ast.walk(function.node))
    return FunctionInfo(
        digest=module.source.digests[function.node.args],
        paths=function.uses + ([(name,) for name in module.bindings] if function.reads_any_global else []),
        imports=function.imported,
        attributes=function.attributes,
        patterns=[text for call, text in literals if call.path[:1] == ("re",) and call.name in SEARCHES],
        files=[text for call, text in literals if call.name in ("open", "Path")],
        changes_globals=changes_globals,
        keeps_state=changes_globals or has_nonlocal or bool(changed & resources),
        has_parameters=function.has_parameters,
        lf_sites=lf_sites,
        searches=searches_of(function.node),
    )


def _namespace(scope: Scope) -> Namespace:
    futures = [node for node in scope.source.body if getattr(node, "module", "") == "__future__"]
    return Namespace(
        name=scope.name or os.path.splitext(os.path.basename(scope.source.path))[0],
        file=scope.source.code_name,
        parent=scope.parent.number if scope.parent else None,
        own_names=scope.own_names,
        docstring=ast.get_docstring(ast.Module(scope.source.body, []), clean=False),
        has_text_annotations=any("annotations" in ast.unparse(node) for node in futures),
        submodules={name: module.number for name, module in scope.submodules.items()},
        imports={key: (top.number, module.number) for key, (top, module) in scope.imports.items()},
    )
