"""A brain as the file that a game loads. `ir/asset_layout.py` has its layout."""

import zlib
from collections.abc import Sequence

from impel.compiler.compiled import CompiledBrain, CompiledLayer, EventHandler, Output
from impel.compiler.state_table import KINDS, Slot
from impel.compiler.variables import Input, Kind
from impel.ir import asset_layout as layout
from impel.ir.assembler import assemble
from impel.ir.images import header_of
from impel.ir.packing import Unsigned, packed, size_of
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
        tag_names=compiled.tag_bits.names,
        inputs=_variables(compiled, compiled.inputs),
        groups=_groups(compiled),
        combinations=[layout.CombinationEntry(owner, groups) for groups, owner in compiled.combinations.items()],
        most_combinations=min(limits.combinations, _LARGEST_INT),
        combinations_limit=limits.exceeded("combinations", "combinations"),
        events=[_event(compiled, name, handler) for name, handler in compiled.handlers.items()],
        actions=[layout.ActionEntry(each.name, program.groups_of(each.domain)) for each in compiled.actions],
        layers=list(map(_layer, compiled.layers)),
        outputs=[_output(compiled, each) for each in compiled.outputs],
        give_ups=[layout.GiveUpEntry(*each) for each in compiled.give_ups],
        state_kinds=sorted(KINDS),
        slots=list(map(_slot, state.slots)),
        target_memories=[layout.MemoryEntry(each.key, each.domain) for each in state.target_memories],
        most_state_bytes=min(limits.state_bytes, _LARGEST_INT),
        safe_records=min(state_format(blueprint).safe_entries, _LARGEST_INT),
        eviction_warning=eviction_warning(limits),
    )


def _kind(compiled: CompiledBrain, described: Input | Output) -> int:
    if described.kind is not Kind.REFERENCE:
        return layout.ValueKind[described.kind.name]
    return layout.ValueKind.ROW if _group(compiled, described) >= len(compiled.groups) else layout.ValueKind.MEMBER


def _group(compiled: CompiledBrain, described: Input | Output) -> int:
    return compiled.group_names.index(described.of) if described.of else -1


def _tags(compiled: CompiledBrain, described: Input | Output) -> list[int]:
    return list(map(compiled.tag_bits.names.index, described.choices)) if described.kind is Kind.TAGS else []


def _variables(compiled: CompiledBrain, variables: Sequence[Input]) -> list[layout.Variable]:
    codes = compiled.enum_codes
    return [
        layout.Variable(
            each.name,
            _kind(compiled, each),
            each.column,
            [] if each.is_required else each.resting(codes),
            [codes[name] for name in each.choices] if each.kind is Kind.ENUM else _tags(compiled, each),
            _group(compiled, each),
        )
        for each in variables
    ]


def _groups(compiled: CompiledBrain) -> list[layout.GroupEntry]:
    keys = compiled.state.member_keys
    sent = [
        layout.GroupEntry(each.name, keys.get(each.domain, -1), _variables(compiled, each.inputs), False, ())
        for each in compiled.groups
    ]
    return sent + [
        layout.GroupEntry(each.name, -1, _variables(compiled, each.columns), True, each.names)
        for each in compiled.tables
    ]


def _event(compiled: CompiledBrain, name: str, handler: EventHandler) -> layout.EventEntry:
    position_of = handler.code.columns.index
    fields = [each._replace(column=position_of(each.column)) for each in _variables(compiled, handler.fields)]
    return layout.EventEntry(name, handler.asks_at_me, fields)


def _layer(layer: CompiledLayer) -> layout.LayerEntry:
    plan = (layer.plan.start, layer.plan.stop - layer.plan.start - 1) if layer.plan else (-1, 0)
    return layout.LayerEntry(layer.name, layer.first, -1 if layer.held is None else layer.held, *plan)


def _output(compiled: CompiledBrain, output: Output) -> layout.OutputEntry:
    return layout.OutputEntry(
        output.name,
        _kind(compiled, output),
        output.position,
        output.actions is None,
        sorted(output.actions or ()),
        _tags(compiled, output),
        _group(compiled, output),
    )


def _slot(slot: Slot) -> layout.SlotEntry:
    return layout.SlotEntry(slot.key, layout.SlotForm[slot.form.upper()], slot.names, slot.column, slot.position)
