"""Compiles a whole brain."""

from collections.abc import Collection
from copy import copy

from impel.compiler.compiled import CompiledBrain
from impel.compiler.deciders.actions import ActionLowering
from impel.compiler.deciders.layers import lower_layers
from impel.compiler.deciders.outputs import Outputs
from impel.compiler.definitions.events import lower_handlers
from impel.compiler.definitions.functions import declare_functions
from impel.compiler.definitions.invariants import lower_invariants
from impel.compiler.definitions.lookups import check_lookup_keys, declare_lookups
from impel.compiler.definitions.memory import declare_memory
from impel.compiler.definitions.networks import declare_networks
from impel.compiler.definitions.tables import declare_tables
from impel.compiler.definitions.variables import declare_groups, declare_inputs, declare_values
from impel.compiler.expressions.curves import declare_curves
from impel.compiler.fuzzy.inference import Inference
from impel.compiler.reuse.checking import check_named_parts
from impel.compiler.reuse.expansion import expanded
from impel.compiler.symbols.context import Context
from impel.errors import ContentError
from impel.ir.program import Instruction
from impel.limits import Limits
from impel.schema.brain import BrainDefinition
from impel.syntax.yaml.nodes import Document, Path


def compile_brain(
    brain: BrainDefinition, document: Document, limits: Limits, overridden: Collection[Path] = ()
) -> CompiledBrain:
    """Raises ContentError with every mistake. The sites in `overridden` read extra input columns."""
    return Compilation(brain, document, limits, overridden).finish()


class Compilation:
    """A brain, lowered as far as its actions' scores."""

    def __init__(
        self, brain: BrainDefinition, document: Document, limits: Limits, overridden: Collection[Path] = ()
    ) -> None:
        output_axes: dict[str, set[int]] = {}
        while True:
            self._context = context = Context(brain, document, limits, overridden)
            context.brain = expanded(context, brain)
            self._inputs, self._groups = declare_inputs(context), declare_groups(context)
            self._tables = declare_tables(context)
            memories = declare_memory(context)
            declare_curves(context)
            declare_lookups(context)
            declare_functions(context)
            declare_values(context)
            declare_networks(context)
            self._inference = Inference(context, output_axes)
            for definition in context.deferred:
                context.ordering.resolve(definition)
            # A chained rule can read an output before a later rule shows that it has one value for each member.
            if not self._inference.has_stale_reads():
                break
        self._handlers = lower_handlers(context, self._inputs, memories)
        actions = context.brain.actions
        self._actions = {name: ActionLowering(context, name, action).score() for name, action in actions.items()}

    @property
    def instructions(self) -> tuple[Instruction, ...]:
        """So far. Whatever is made from this compilation begins with them."""
        return self._context.graph.program({}).instructions

    def rescored(self, brain: BrainDefinition, names: Collection[str]) -> "Compilation":
        """That of a brain which differs only in the curves and numbers of some actions. This one stays as it is."""
        other = copy(self)
        other._context = context = self._context.continued(brain)
        context.brain = brain = expanded(context, brain)
        context.curves.update({name: curve for name, curve in brain.curves.items() if not isinstance(curve, str)})
        scored = {name: ActionLowering(context, name, brain.actions[name]).score() for name in names}
        other._actions = self._actions | scored
        return other

    def finish(self, tests_invariants: bool = False) -> CompiledBrain:
        """Adds the decision. Raises ContentError with every mistake."""
        context, brain, actions = self._context, self._context.brain, tuple(self._actions.values())
        lowerings = [ActionLowering(context, name, action) for name, action in brain.actions.items()]
        outputs = Outputs(context, lowerings)
        lower_invariants(context, tests_invariants)
        decision = lower_layers(context, actions, outputs)
        check_named_parts(context, actions)
        check_lookup_keys(context)
        if context.problems:
            raise ContentError(context.problems)

        fallbacks = self._inference.fallbacks()
        state = context.state.layout(decision.results)
        tick = state.tick(brain.actions, (handler.code for handler in self._handlers.values()))
        return CompiledBrain(
            program=context.graph.program({"decide": tuple(decision.results)}, context.state.writes, tick),
            inputs=self._inputs,
            groups=self._groups,
            tables=self._tables,
            combinations=context.combinations,
            state=state,
            handlers=self._handlers,
            layers=decision.layers,
            give_ups=decision.give_ups,
            enum_names=tuple(context.enum_codes),
            enum_codes=context.enum_codes,
            tag_bits=context.tag_bits,
            actions=actions,
            deciders=decision.steps,
            outputs=tuple(outputs.declared),
            fallbacks=fallbacks,
            gate_conditions=context.gate_conditions,
            divisions=tuple(context.divisions.values()),
            sites=context.sites_in_order(),
            override_columns=context.override_columns,
            references=context.references,
            considerations=brain.considerations,
            curves={name: curve for name, curve in context.curves.items() if curve},
            curve_calls=tuple(context.curve_calls.values()),
            lookup_keys={name: tuple(map(tuple, keys)) for name, keys in context.lookup_keys.items()},
            lookup_calls=tuple(context.lookup_calls.values()),
            shapes=context.shapes,
        )
