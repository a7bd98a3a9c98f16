"""Declares the brain's lookups, and checks their keys once every call is known."""

from impel.compiler.references import Place
from impel.compiler.symbols.context import Context
from impel.wording import quoted, suggest_or_list


def declare_lookups(context: Context) -> None:
    for name, lookup in context.brain.lookups.items():
        if not context.claim(name, path := ("lookups", name)):
            continue
        context.lookups[name] = choices = context.declare_enum(path, lookup.values or ())
        for place, cell in lookup.written:
            if isinstance(cell, str):
                context.refer(Place((*path, *place)), choices[choices.index(cell)].path)


def check_lookup_keys(context: Context) -> None:
    """A misspelt key would leave its cell at the default."""
    # A call with a mistake in it may be the one that has the key.
    if context.problems:
        return
    for name, known in context.lookup_keys.items():
        lookup = context.brain.lookups[name]
        # An empty row loses nothing, and the editor's grid has no cell of it to clear.
        written = [keys for keys in lookup.keys if lookup.cells[keys[0]] != {}]
        unknown = [keys for keys in written if keys[-1] not in known[len(keys) - 1]]
        if unknown and len(known) == 2 and all(keys[-1] in known[2 - len(keys)] for keys in written):
            cause = f"The rows of {name} are values of its second argument, and the columns of its first."
            context.report_at_name(("lookups", name, "cells"), f"{cause} Swap the arguments where it is called.")
            continue
        for keys in unknown:
            which = "its argument" if len(known) == 1 else f"its {('first', 'second')[len(keys) - 1]} argument"
            cause = f"{quoted(keys[-1])} is not a value of any enum that {name} is given as {which}."
            hint = suggest_or_list(keys[-1], known[len(keys) - 1])
            context.report_at_name(("lookups", name, "cells", *keys), cause + hint)
