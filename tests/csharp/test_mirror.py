"""unity/Runtime/Core/Engine follows engine/ file by file, and function by function."""

import re
from collections import defaultdict

import pytest

from scripts.bootstrap.dotnet import PACKAGE, sources_in
from scripts.declarations.in_csharp import pascal_case
from tests.brains import ROOT

CORE, MIRROR = ROOT / "engine", PACKAGE / "Runtime" / "Core" / "Engine"
# A game has no worlds, hashes its own ids, and needs nothing that tells one build of C from another.
UNMIRRORED = ("world", "keys", "processor", "standalone", "interface")
# A mirror's parts hold the code that a C compiler makes of the same file, with vectors and without.
PART = re.compile(r"\.(Lanes|Rows)$")
# What serves only batches, threads or the debugger, or what C# or its runtime already has.
LEFT_OUT = {
    "Arena": "arena_take_cleared",
    "Blocks": "halve_block run_claims",
    "Columns": "headroom load_rows prefetcher_for fetch_ahead",
    "Elementwise": "either",
    "Frame": "frame_size frame_init read_registers",
    "Fuzzy/Quadrature": "integrate integrate_under",
    "Interpreter": "run_lines run_on_baseline run_on_avx2 run_on_avx512",
    "Loops/Chunks": "reader_of combine_runs",
    "Loops/Sinks": "any_at_least any_above may_outrank raise_each",
    "Math/DoubleDouble": "wide_of wide_scaled wide_sum wide_product wide_quotient",
    "Math/Scalars": "is_nan",
    "Platform": "prefetch fetch_and_add",
}
DEFINITION = re.compile(r"^\w[^\n;={}]*?\b(?:impel_)?(\w+)\([^()]*\) \{", re.MULTILINE)


def originals():
    found = defaultdict(list)
    for file in sorted(CORE.rglob("*.[ch]")):
        if (parts := file.relative_to(CORE).with_suffix("").parts)[0] not in UNMIRRORED:
            found["/".join(map(pascal_case, parts))].append(file)
    return found


def test_each_file_has_its_mirror_and_each_mirror_its_file():
    mirrors = {PART.sub("", file.relative_to(MIRROR).with_suffix("").as_posix()) for file in sources_in(MIRROR)}
    assert mirrors == set(originals())


@pytest.mark.parametrize("name", originals())
def test_a_mirror_has_the_same_functions_in_the_same_order(name):
    text, left_out = (MIRROR / f"{name}.cs").read_text("utf-8"), set(LEFT_OUT.get(name, "").split())
    methods = re.findall(r"^ {4,8}(?!//)\w[^\n=;]*?(\w+)(?:<T>)?(?:\(| =>)", text, re.MULTILINE)
    in_files = [DEFINITION.findall(file.read_text("utf-8")) for file in originals()[name]]
    assert left_out <= {function for functions in in_files for function in functions}
    for functions in in_files:
        wanted = [pascal_case(function) for function in functions if function not in left_out]
        assert [method for method in dict.fromkeys(methods) if method in wanted] == wanted


def instructions_in(name):
    return set(re.findall(r"case Op\.(\w+):", (MIRROR / f"{name}.cs").read_text("utf-8")))


def test_the_parts_of_elementwise_have_each_instruction_of_the_core_and_no_second_copy():
    in_core = re.findall(r"^ +EACH_ROW\((\w+),", (CORE / "elementwise.h").read_text("utf-8"), re.MULTILINE)
    elementwise = {pascal_case(name.lower()) for name in in_core}
    rest, rows, lanes = map(instructions_in, ["Elementwise", "Elementwise.Rows", "Elementwise.Lanes"])
    assert rest == elementwise - rows
    assert rest | lanes >= elementwise
    # Any other instruction is only a shortcut, and the interpreter has it in full.
    assert (rows | lanes) - elementwise <= instructions_in("Interpreter")
