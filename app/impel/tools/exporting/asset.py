"""A brain as the file that a game loads. `ir/asset_layout.py` has its layout."""

import zlib
from collections.abc import Mapping, Sequence

from impel.compiler.compiled import CompiledLayer, EventHandler, Input, Kind, Output
from impel.compiler.state_table import KINDS, Slot
from impel.ir import asset_layout as layout
from impel.ir.assembler import assemble
from impel.ir.images import header_of
from impel.ir.packing import Unsigned, packed, size_of
from impel.ir.program import AGENT, FIRST_GROUP
from impel.runtime.brain import Blueprint, state_format
from impel.runtime.state.eviction import eviction_warning

_LARGEST_INT = 2**31 - 1
_CHECKSUM_END = len(layout.ASSET_MAGIC) + size_of(layout.FileHeader)
_CHECKSUM_START = _CHECKSUM_END - size_of(Unsigned)


def asset_of(blueprint: Blueprint) -> bytes:
    file_header = layout.FileHeader(layout.ASSET_VERSION, Unsigned(0))
    return sealed(layout.ASSET_MAGIC + packed(file_header) + packed(asset_header(blueprint)))


def sealed(asset: bytes) -> bytes:
    before, after = asset[:_CHECKSUM_START], asset[_CHECKSUM_END:]
    return before + zlib.crc32(before + after).to_bytes(size_of(Unsigned), "little") + after


def asset_header(blueprint: Blueprint) -> layout.AssetHeader:
    compiled, limits = blueprint.compiled, blueprint.limits
    program, state = compiled.program, compiled.state
    codes = {name: code for code, name in enumerate(compiled.enum_names)}
    routine = assemble(program, [result._replace(is_integer=False) for result in program.routines["decide"]])
    return layout.AssetHeader(
        routine=header_of(routine),
        name=blueprint.name,
        revision=blueprint.revision,
        resting=[state.resting.get(column, 0.0) for column in range(len(program.columns))],
        time_column=state.given.get("time", -1),
        seed_column=state.given.get("seed", -1),
        agent_key_column=state.given.get("agent_key", -1),
        enum_names=compiled.enum_names,
        inputs=_variables(compiled.inputs, codes),
        groups=[
            layout.GroupEntry(each.name, state.member_keys.get(each.domain, -1), _variables(each.inputs, codes))
            for each in compiled.groups
        ],
        events=[_event(name, handler, codes) for name, handler in compiled.handlers.items()],
        actions=[
            layout.ActionEntry(each.name, -1 if each.domain == AGENT else each.domain - FIRST_GROUP)
            for each in compiled.actions
        ],
        layers=list(map(_layer, compiled.layers)),
        outputs=list(map(_output, compiled.outputs)),
        give_ups=[layout.GiveUpEntry(*each) for each in compiled.give_ups],
        state_kinds=sorted(KINDS),
        slots=list(map(_slot, state.slots)),
        target_memories=[layout.MemoryEntry(each.key, each.domain - FIRST_GROUP) for each in state.target_memories],
        most_state_bytes=min(limits.state_bytes, _LARGEST_INT),
        safe_records=min(state_format(blueprint).safe_entries, _LARGEST_INT),
        eviction_warning=eviction_warning(limits),
    )


def _kind(kind: Kind) -> int:
    return layout.ValueKind[kind.name]


def _variables(variables: Sequence[Input], codes: Mapping[str, int]) -> list[layout.Variable]:
    return [
        layout.Variable(
            each.name,
            _kind(each.kind),
            each.column,
            [] if each.default is None else each.resting(codes),
            [codes[name] for name in each.choices],
        )
        for each in variables
    ]


def _event(name: str, handler: EventHandler, codes: Mapping[str, int]) -> layout.EventEntry:
    position_of = handler.code.columns.index
    fields = [each._replace(column=position_of(each.column)) for each in _variables(handler.fields, codes)]
    return layout.EventEntry(name, handler.asks_at_me, fields)


def _layer(layer: CompiledLayer) -> layout.LayerEntry:
    plan = (layer.plan.start, layer.plan.stop - layer.plan.start - 1) if layer.plan else (-1, 0)
    return layout.LayerEntry(layer.name, layer.first, -1 if layer.held is None else layer.held, *plan)


def _output(output: Output) -> layout.OutputEntry:
    actions = sorted(output.actions or ())
    return layout.OutputEntry(output.name, _kind(output.kind), output.position, output.actions is None, actions)


def _slot(slot: Slot) -> layout.SlotEntry:
    return layout.SlotEntry(slot.key, layout.SlotForm[slot.form.upper()], slot.names, slot.column, slot.position)
