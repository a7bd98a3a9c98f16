"""Files that Octave's fuzzy-logic-toolkit reads, against its results."""

import numpy as np
import pytest

from impel.runtime.brain import blueprint_of
from tests.tools.importers.octave_systems import octave
from tests.tools.importers.samples import FILES, Sample

ROWS = [(fear, load) for fear in (0.25, 0.5, 0.05, 0.85) for load in (2, 5, 9)]
SLOW, FAST = "'trimf',[-10 0 10]", "'trimf',[0 10 20]"
SUGENO = ("'mamdani'", "'sugeno'", "'centroid'", "'wtaver'", SLOW, "'constant',[1]", FAST, "'linear',[4 -0.5 9]")
SHAPES = [
    "'trapmf',[-1 2 3 9]",
    "'gaussmf',[2 3]",
    "'gauss2mf',[1 2 2 4]",
    "'gbellmf',[2 3 4]",
    "'sigmf',[-1 4]",
    "'dsigmf',[2 4 0.5 5]",
    "'psigmf',[2 1 -1 6]",
    "'pimf',[0 3 4 10]",
    "'smf',[1 8]",
    "'zmf',[1 8]",
]
HEDGES = ("-2", "2.05", "2.1", "2.2", "2.3", "2.4", "2.17", "-2.2", "-2.3")
FAMILIES = [
    ("prod", "algebraic_sum"),
    ("algebraic_product", "bounded_sum"),
    ("bounded_difference", "max"),
    ("einstein_product", "einstein_sum"),
    ("hamacher_product", "hamacher_sum"),
]
CHANGES = [
    (),
    *(("'trimf',[-9 0 10]", shape, SLOW, shape) for shape in SHAPES),
    *(("'trimf',[-9 0 10]", shape, SLOW, shape, "1 2, 1", "1 2, -1.3", "2 1, 2", "2 1.3, 2") for shape in SHAPES),
    *(("2 1, 2", f"{hedge} 1, {hedge}", *kind) for hedge in HEDGES for kind in ((), SUGENO)),
    *(("'min'", f"'{and_}'", "'max'", f"'{or_}'", *kind) for and_, or_ in FAMILIES for kind in ((), SUGENO)),
    # Its drastic operators are right only for two degrees.
    ("AndMethod='min'", "AndMethod='drastic_product'", "OrMethod='max'", "OrMethod='drastic_sum'", "0 1, 2", "1 1, 2"),
    ("ImpMethod='min'", "ImpMethod='drastic_product'"),
    ("AndMethod='min'", "AndMethod='max'", "OrMethod='max'", "OrMethod='prod'"),
    ("OrMethod='max'", "OrMethod='prod'"),
    ("OrMethod='max'", "OrMethod='sum'"),
    ("'max'", "'sum'", "'min'", "'prod'"),
    ("'max'", "'sum'", *SUGENO),
    *(("'centroid'", f"'{method}'") for method in ("mom", "som", "lom", "wtaver")),
    ("'centroid'", "'som'", "Range=[0 10]\nNumMFs=2\nMF1='slow'", "Range=[-10 10]\nNumMFs=2\nMF1='slow'"),
    (SLOW, "'constant',[2.05]"),
    (SLOW, "'linear',[-0.05 0.75]", "'trimf',[-9 0 10]", "'linear',[-0.1 1]"),
    (*SUGENO, "'wtaver'", "'wtsum'"),
    *((*SUGENO, "'wtaver'", f"'{method}'", "4 -0.5 9", "0 0 12") for method in ("mom", "som", "lom")),
    (*SUGENO, "'constant',[1]", "'constant',[9]"),
    (*SUGENO, "'constant',[1]", "'constant',[9]", "'wtaver'", "'wtsum'"),
    ("=", " = ", "[Input1]", "[Input 1]\n\n% afraid", "':'", "' : '"),
]


def evaluated(file, rows):
    matrix = "; ".join(" ".join(map(repr, map(float, row))) for row in rows)
    script = f"printf('%.17g\\n', evalfis([{matrix}], readfis('{file.name}'))')"
    done = octave(script, file.parent)
    assert done.returncode == 0, done.stderr
    return np.array(done.stdout.split(), float).reshape(len(rows), -1)


@pytest.mark.slow
@pytest.mark.parametrize("changes", CHANGES, ids=lambda changes: "-".join(changes[1::2]))
def test_each_shape_hedge_operator_and_method_gives_the_toolkits_values(toolkit, tmp_path, changes):
    text = (FILES / "pace.fis").read_text()
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text, old
        text = text.replace(old, new)
    (file := tmp_path / "pace.fis").write_text(text)
    expected = evaluated(file, ROWS)
    assert np.isfinite(expected).sum() > len(ROWS) / 3
    assert np.abs(Sample(file).table(ROWS) - expected)[np.isfinite(expected)].max() <= 1e-9


@pytest.mark.slow
def test_the_toolkits_own_examples_give_its_values(toolkit):
    files = sorted(toolkit.glob("*.fis"))
    assert len(files) >= 6
    for file in files:
        sample, random = Sample(file), np.random.default_rng(0)
        rows = np.column_stack([random.uniform(*each.range, 40) for each in blueprint_of(sample.brain).compiled.inputs])
        assert sample.table(rows) == pytest.approx(evaluated(file, rows), abs=1e-9), file.name


# The values are those of the toolkit's version 0.4.6, at a fear of 0.25 and a load of 2.
@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ((), 3.962586),
        (("2 1, 2", "2.3 1, 2.2"), 3.937812),
        (("2 1, 2", "2 1, -2.05"), 3.937812),
        (("'min'", "'einstein_product'", "'max'", "'hamacher_sum'"), 4.304138),
        (("OrMethod='max'", "OrMethod='sum'"), 3.80807),
        ((SLOW, "'dsigmf',[2 4 0.5 5]"), 5.593353),
        (("'centroid'", "'lom'"), 3.2),
        ((*SUGENO, "2 1, 2", "2 1, 2.2"), 4.404255),
        ((*SUGENO, "2 1, 2", "2 1, 2.3"), 4.861944),
        ((*SUGENO, "2 1, 2", "2 1, -2"), 5.210526),
        ((*SUGENO, "'constant',[1]", "'constant',[9]", "'wtaver'", "'wtsum'"), 6.075),
    ],
)
def test_it_gives_what_the_toolkit_gave(changes, expected):
    assert Sample("pace.fis", *changes).gives(fear=0.25, load=2) == pytest.approx(expected, abs=1e-6)
