"""Rewrites a kernel's loops of stages. Every new statement gets the line of the user's that it stands for.

                                beats = Beats(plan)
for i in pl.range(n):           for i in pl.range(n):
                                    beats.begin_task()
                                    with <each stage's section>: beats.save(stage, i)
    with pl.section_cube():         with pl.section_cube():
        first(i, tiles)                 if beats.enter(0): first(beats.saved(0, 0), tiles); beats.leave(0)
    ...                             ...
                                for _ in beats.drain():
                                    <the sections of the trailing stages again>
"""

import ast
import copy
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from hwmodel.base.findings import Finding
from hwmodel.frontends.pypto.compiling.linker import Linker
from hwmodel.frontends.pypto.compiling.source import Source, parameter_names
from hwmodel.frontends.pypto.pipeline.beats import Beats
from hwmodel.frontends.pypto.pipeline.plan import Plan, plan
from hwmodel.frontends.pypto.pipeline.survey import Loop, Stage, Survey, bound_names, refusal
from hwmodel.frontends.pypto.pipeline.values import Declaration, declarations_in


class PipelinedSource(Source):
    def __init__(self, original: Source, linker: Linker, preloads: Callable[[int], list[int]]) -> None:
        """`preloads` gives a value for each loop, from their number."""
        vars(self).update(vars(original), tree=copy.deepcopy(original.tree))
        self._starters: dict[str, Callable[[], Beats]] = {}
        survey = Survey(self, linker)
        self.findings = list(_shared_too_widely(survey.declarations))
        loops = list(survey.loops.values())
        if not loops:
            raise refusal("the kernel has pipeline=, but none of its loops calls a @pl.pipeline.stage", self.line)
        for number, (loop, preload) in enumerate(zip(loops, preloads(len(loops)), strict=True)):
            if any(loop.outermost is earlier.outermost for earlier in loops[:number]):
                raise refusal("two loops of stages inside one outer loop are not modelled", loop.stages[0].line)
            planned, beats = plan(loop.stages, preload, survey.declarations), f"__beats{number}__"
            self._starters[f"__start{beats}"] = partial(Beats, planned)
            _Rewrite(self.tree, loop, beats).apply(planned, saves_arguments=preload > 0)

    def names(self) -> dict[str, Any]:
        return super().names() | self._starters


def _shared_too_widely(groups: list[Declaration]) -> Iterator[Finding]:
    for group in groups:
        others = [each for each in groups if each is not group and (each.crosses or group.crosses)]
        if len(names := [each.name for each in others if each.overlaps(group)]) > 1:
            what = f"the vendor's compiler refuses {group.name}, which shares addresses with {' and '.join(names)}"
            fix = "Fix: let only two groups share the addresses of a cross-core group."
            yield Finding("not-portable", "warning", f"{what}.\n  {fix}", [group.line])
            return


class _Rewrite:
    def __init__(self, tree: ast.FunctionDef, loop: Loop, beats: str) -> None:
        self._tree = tree
        self._loop = loop
        self._beats = beats

    def apply(self, planned: Plan, saves_arguments: bool) -> None:
        stages, outermost = self._loop.stages, self._loop.outermost
        opening = [self._statement("{}.begin_task()", stages[0].section)]
        if saves_arguments:
            opening += [self._save(number, stage) for number, stage in enumerate(stages)]
        for number, stage in enumerate(stages):
            guard = self._statement(f"if {{0}}.enter({number}): {{0}}.leave({number})", stage.call)
            guard.body[:0] = stage.section.body
            stage.section.body = [guard]
        self._surround(stages[0].section, opening, [])
        drain = self._statement("for {0}drain in {0}.drain(): pass", self._loop.node)
        drain.body += [copy.deepcopy(each.section) for each, delay in zip(stages, planned.delays, strict=True) if delay]
        self._surround(outermost, [self._statement("{0} = __start{0}()", self._loop.node)], [drain])

    def _save(self, number: int, stage: Stage) -> ast.stmt:
        """Make the stage take its arguments from its own task, and give the statement that saves them."""
        save = self._statement(f"{{}}.save({number})", stage.call)
        holders: list[Any] = [*stage.call.args, *stage.call.keywords]
        for position, (holder, value) in enumerate(zip(holders, stage.arguments, strict=True)):
            expression = holder.value if isinstance(holder, ast.keyword | ast.Starred) else holder
            # As on the chip, only a slot that was chosen outside the loop travels with its task.
            if declarations_in(value) and not self._is_set_outside(expression):
                continue
            self._check_is_set_early(expression, stage)
            recall = self._statement(f"{{}}.saved({number}, {len(save.value.args) - 1})", expression).value
            recall.stands_for = expression  # so that `folding` knows its type
            if holder is expression:
                stage.call.args[position] = recall
            else:
                holder.value = recall
            save.value.args.append(expression)
        return ast.copy_location(ast.With(copy.deepcopy(stage.section.items), [save]), stage.section)

    def _is_set_outside(self, expression: ast.expr) -> bool:
        return isinstance(expression, ast.Name) and expression.id not in bound_names(self._loop.node)

    def _check_is_set_early(self, expression: ast.expr, stage: Stage) -> None:
        names = [node for node in ast.walk(self._tree) if isinstance(node, ast.Name)]
        first = self._loop.stages[0].section.lineno
        early = {node.id for node in names if isinstance(node.ctx, ast.Store) and node.lineno < first}
        late = bound_names(self._loop.node) - early - set(parameter_names(self._tree))
        for node in ast.walk(expression):
            if isinstance(node, ast.Name) and node.id in late:
                rule = "the arguments of all stages are saved before the first stage"
                raise refusal(f"{node.id} is set too late for {stage.name}: {rule}", stage.line)

    def _statement(self, template: str, at: ast.AST) -> Any:
        (statement,) = ast.parse(template.format(self._beats)).body
        for node in ast.walk(statement):
            ast.copy_location(node, at)
        return statement

    def _surround(self, statement: ast.stmt, before: list[ast.stmt], after: list[ast.stmt]) -> None:
        for node in ast.walk(self._tree):
            for block in (getattr(node, "body", None), getattr(node, "orelse", None)):
                if isinstance(block, list) and statement in block:
                    index = block.index(statement)
                    block[index : index + 1] = [*before, statement, *after]
                    return
