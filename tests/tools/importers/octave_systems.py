"""Seeded .fis files that cover the built-in choices of Octave's toolkit, and what the toolkit makes of them."""

import subprocess
from itertools import product
from random import Random
from typing import NamedTuple

import numpy as np

from scripts.bootstrap.programs import OCTAVE
from tests.programs import path_of

OPERATORS = ["min", "max", "prod", "sum", "bounded_difference", "bounded_sum"]
OPERATORS += [
    f"{family}_{kind}" for family in ("algebraic", "einstein", "hamacher", "drastic") for kind in ("product", "sum")
]
METHODS = ["centroid", "bisector", "mom", "som", "lom", "wtaver", "wtsum"]
HEDGES = ["", "", "", "", ".05", ".2", ".3", ".4", ".17", ".125"]
INPUT_RANGE, OUTPUT_RANGES = (0, 10), [(0, 30), (-4, 3)]
ROWS = 4
# Each line holds a row's result, and the x and the height of each point that it was defuzzified from.
SCRIPT = """
warning('off', 'all'); rows = load('rows.txt');
for index = 1 : size(rows, 1)
  fis = readfis(sprintf('%d.fis', rows(index, 1)));
  for output = 1 : numel(fis.output)
    one = fis; one.output = fis.output(output);
    if strcmp(fis.defuzzMethod, 'bisector'), one.defuzzMethod = 'wtsum'; end
    for rule = 1 : numel(fis.rule), one.rule(rule).consequent = fis.rule(rule).consequent(output); end
    [result, x, y] = deal(NaN, [], []);
    try
      [result, ~, implied, shape] = evalfis(rows(index, 2 : end), one);
      if isstruct(shape), x = shape.aggregated_output(1, :); y = shape.aggregated_output(2, :);
      else x = linspace(one.output.range(1), one.output.range(2), 101); y = shape'; end
      % Where two degrees are near 1, rounding can leave nothing of its Hamacher sum.
      is_lost = strcmp(fis.aggMethod, 'hamacher_sum') && !isstruct(shape) && ...
        any(abs(1 - 1 ./ (1 + sum(implied ./ (1 - implied), 2)) - shape) > 1e-11);
      % A drastic product jumps at 1, which its algebraic and Hamacher sums can miss by rounding.
      is_lost |= strcmp(fis.aggMethod, 'drastic_product') && any(implied(:) != 1 & abs(implied(:) - 1) < 1e-12);
      if is_lost || !isreal(y), [result, x, y] = deal(NaN, [], []); end
    end
    puts('= '); printf('%.17g ', result, x, y); puts("\\n");
  end
end
"""


class Case(NamedTuple):
    number: int
    type: str
    and_: str
    or_: str
    implication: str
    aggregation: str
    method: str

    def drawn(self):
        """The file's text, and rows of inputs."""
        random = Random(self.number)
        # One in four has degrees outside 0 to 1.
        is_wild = random.random() < 0.25
        # The toolkit's drastic operators are right only for two operands.
        has_pairs = "drastic" in self.and_ + self.or_
        count = 2 if self.type == "mamdani" and "drastic" in self.aggregation else random.randint(2, 6)
        lines = ["# octave", "[System]", "Name='drawn'", f"Type='{self.type}'", "Version=1.0"]
        lines += ["NumInputs=3", f"NumOutputs={(outputs := random.choice([1, 1, 2]))}", f"NumRules={count}"]
        keys = ("And", "Or", "Imp", "Agg", "Defuzz")
        lines += [f"{key}Method='{word}'" for key, word in zip(keys, self[2:], strict=True)]
        variables = []
        for kind, ranges in (("Input", [INPUT_RANGE] * 3), ("Output", OUTPUT_RANGES[:outputs])):
            for index, (low, high) in enumerate(ranges, 1):
                is_valued = (kind, self.type) == ("Output", "sugeno")
                terms = _values(random) if is_valued else [_shape(random, low, high, kind, is_wild) for _ in range(3)]
                variables.append(terms)
                lines += [f"[{kind}{index}]", f"Name='{kind.lower()}_{index}'", f"Range=[{low} {high}]", "NumMFs=3"]
                lines += [f"MF{at}='set_{at}':'{shape}',[{' '.join(f'{each:.4g}' for each in numbers)}]"
                          for at, (shape, numbers) in enumerate(terms, 1)]  # fmt: skip
        lines.append("[Rules]")
        for _ in range(count):
            unused = random.sample(range(3), 1 if has_pairs else random.randint(0, 2))
            unused += [3 + random.randrange(outputs)] * (random.random() < 0.05)
            parts = ["0" if at in unused else _part(random, terms, at >= 3) for at, terms in enumerate(variables)]
            weight = random.choice([1, 1, 0.85, 0.4, *[1.5, 2.25, -0.5] * is_wild])
            lines.append(f"{' '.join(parts[:3])}, {' '.join(parts[3:])} ({weight}) : {random.randint(1, 2)}")
        # Whole numbers fall on corners, and make linear terms equal.
        rows = [[round(random.uniform(*INPUT_RANGE), 3 if row else 0) for _ in range(3)] for row in range(ROWS)]
        rows[0][0] = 5
        return "\n".join(lines) + "\n", rows

    def for_toolkit(self, text):
        """It hands the second of two operands to sum() and prod() as a dimension, so it gets their other names."""
        if self.type == "sugeno":
            return text.replace("AggMethod='prod'", "AggMethod='times'")
        return text.replace("ImpMethod='sum'", "ImpMethod='plus'")


def every_case():
    """Each implication, aggregation and defuzzifier together, for both types, with each AND and OR pair in turn."""
    pairs = list(product(OPERATORS, repeat=2))
    Random(0).shuffle(pairs)
    choices = product(("mamdani", "sugeno"), OPERATORS, OPERATORS, METHODS)
    return [Case(at, kind, *pairs[at % len(pairs)], *rest) for at, (kind, *rest) in enumerate(choices)]


def _shape(random, low, high, kind, is_wild):
    width = high - low
    a, b, c, d = (low + width * (start + random.uniform(0, 0.25)) for start in (-0.3, 0.15, 0.5, 0.9))
    spread, slope = width * random.uniform(0.1, 0.4), random.uniform(3, 12) / width
    shapes = [
        ("trimf", [a, b, d]),
        ("trapmf", [a, b, c, d]),
        ("pimf", [a, b, c, d]),
        ("smf", [a, c]),
        ("zmf", [b, d]),
        ("gaussmf", [random.choice([spread, -spread]), b]),
        ("gauss2mf", random.choice([[spread, b, spread / 2, c], [spread, c, spread, b], [0, b, spread, c]])),
        ("gbellmf", [spread, random.choice([1, 2, 3, 0, -1]), c]),
        ("sigmf", [random.choice([slope, -slope]), c]),
        ("dsigmf", [slope, b, slope / 2, c]),
        ("psigmf", [slope, b, -slope, c]),
        ("linear", random.choice([[0.7 / width, 0.1 - 0.7 * low / width], [0.6], [0.01, 9, 0.4]])),
        *[("linear", [1.7 / width, -0.2])] * 2 * is_wild,
        *[("constant", [random.choice([b, round(b)])])] * (kind == "Output"),
    ]
    return random.choice(shapes)


def _values(random):
    """None is 0, where the toolkit keeps the rules that do not fire."""
    constants = [("constant", [value]) for value in (-2.5, 3, 3, 11, 20)]
    lines = [("linear", numbers) for numbers in ([2, 0, 0, 1], [-1, 0, 0, 16], [0.5, -1.25, 1, 0.125])]
    return random.sample(constants + lines * random.randint(0, 1), 3)


def _part(random, terms, is_concluded):
    """The toolkit ignores what is done to a linear set."""
    index = random.randrange(len(terms))
    if terms[index][0] == "linear" and not (is_concluded and len(terms[index][1]) == 4):
        return str(index + 1)
    return f"{'-' * (random.random() < 0.2)}{index + 1}{random.choice(HEDGES)}"


def octave(script, cwd=None):
    command = [path_of(OCTAVE), "--quiet", "--no-history", "--eval", f"pkg load fuzzy-logic-toolkit; {script}"]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True)


def evaluated(cases, folder):
    """For each case, a row of results for each row of inputs. NaN is where the toolkit has none to compare."""
    drawn = [case.drawn() for case in cases]
    for case, (text, _) in zip(cases, drawn, strict=True):
        (folder / f"{case.number}.fis").write_text(case.for_toolkit(text))
    rows = [[case.number, *row] for case, (_, rows) in zip(cases, drawn, strict=True) for row in rows]
    np.savetxt(folder / "rows.txt", rows)
    done = octave(SCRIPT, folder)
    assert done.returncode == 0, done.stderr
    lines = iter(np.array(line.split()[1:], float) for line in done.stdout.splitlines() if line.startswith("="))
    return [
        [[_result(case, next(lines)) for _ in range(text.count("[Output"))] for _ in rows]
        for case, (text, rows) in zip(cases, drawn, strict=True)
    ]


def _result(case, numbers):
    result, (xs, heights) = numbers[0], numbers[1:].reshape(2, -1)
    if not len(xs) or not np.isfinite(heights).all() or 0 < np.abs(heights).max() < 1e-13:
        return np.nan
    if case.method == "bisector":
        return _bisector(case, xs, heights)
    if case.method in ("mom", "som", "lom"):
        # Where rounding decides which heights are the greatest, so it does the result.
        gaps = heights.max() - heights
        return np.nan if ((gaps > 0) & (gaps <= 1e-11 * abs(heights.max()) + 1e-15)).any() else result
    return result


def _bisector(case, xs, heights):
    """The toolkit gives an index. This is the first of its points that completes half of the area."""
    padded = np.concatenate([xs[:1], xs, xs[-1:]])
    areas = heights * (padded[2:] - padded[:-2]) if case.type == "sugeno" and len(xs) > 1 else heights
    shares = np.cumsum(areas) / (areas.sum() or np.nan)
    return xs[np.argmax(shares >= 0.5)] if np.abs(shares - 0.5).min() > 1e-9 else np.nan
